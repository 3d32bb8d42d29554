"""The classes of English words. What words mean is in `meanings` and the TOML files beside it."""

from __future__ import annotations


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the any some")
OWN = word_set("his her their its own")
POSSESSIVES = word_set("my your his her its our their")
DETERMINERS = ARTICLES | POSSESSIVES | word_set("this that these those each every no another such")
LINKS = word_set(
    """in on at for with to from by as about over than since during after before until without per
    via into near around under between through within outside inside across against like towards
    alongside"""
)
"""The prepositions that open a phrase. The others more often belong to a verb, as in "give up"."""
PARTICLES = word_set("away back down off out up")
PREPOSITIONS = (
    LINKS | PARTICLES | word_set("above along among behind despite of onto til till toward")
)
CONDITIONS = word_set("if when whenever unless while except but where although though once")
REASONS = word_set("because so which")
QUESTION_WORDS = word_set("who what when where which why how whose")
CONJUNCTIONS = (
    CONDITIONS | REASONS | QUESTION_WORDS | word_set("and nor or than whereas whether yet")
)
FREQUENCIES = word_set("always usually often sometimes rarely mostly mainly")
ADVERBS = FREQUENCIES | word_set(
    """absolutely actually again ago almost already also anymore anyway certainly completely
    currently definitely especially even ever finally generally here honestly just kinda lately
    longer maybe myself never normally not now nowadays only perhaps personally pretty probably
    quite rather really recently seldom simply soon sorta still strongly super then there today
    tomorrow tonight too totally truly typically very yesterday"""
)
SUBJECT_PRONOUNS = word_set("i we you they he she it")
FIRST_PERSON = word_set("i me my mine myself we us our ours ourselves")
SECOND_PERSON = word_set("you your yours yourself")
PRONOUNS = (SUBJECT_PRONOUNS | FIRST_PERSON | SECOND_PERSON) - POSSESSIVES | word_set(
    """him himself hers herself itself them theirs themselves themself one someone something anyone
    anything everyone everything nobody nothing everybody somebody all both"""
)
BE = word_set("am is are was were")
MODALS = word_set("can could may might must shall should will would")
AUXILIARIES = BE | MODALS | word_set("has have had do does did")
CONTRACTIONS = {"can't": "can", "cannot": "can", "won't": "will", "ain't": "is"} | {
    f"{verb}n't": verb for verb in AUXILIARIES - {"can", "will", "am", "may", "shall"}
}
"""Each auxiliary that holds a "not", and the auxiliary alone."""
CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
FINITE_AUXILIARIES = AUXILIARIES.union(CONTRACTIONS)
FUNCTION_WORDS = (
    DETERMINERS | PREPOSITIONS | CONJUNCTIONS | ADVERBS | PRONOUNS | FINITE_AUXILIARIES
) | word_set("be been being let")

LIKING = word_set("adore avoid despise detest dislike drink eat enjoy hate like loathe love prefer")
WANTING = word_set("aim aspire dream hope intend plan want wish")
REPORTING = word_set("bet believe guess hear know mention reckon say suppose tell think wonder")

WOMEN = word_set(
    """aunt daughter fiancee girl girlfriend gran grandma grandmother granddaughter lady mom mother
    mum nan niece sister wife woman miss mrs ms"""
)
MEN = word_set(
    """boy boyfriend brother dad father fiance grandad grandfather grandpa grandson guy hubby
    husband man nephew son uncle mr"""
)
PARTNERS = word_set("boyfriend fiance fiancee girlfriend hubby husband partner spouse wife")
PETS = word_set("bunny cat dog hamster horse kitten parrot pup puppy rabbit")
REPLACEABLE = PARTNERS | word_set(
    """accountant advisor adviser boss coach dentist doctor flatmate gp housemate landlady landlord
    manager mentor roommate supervisor therapist trainer tutor vet"""
)
"""People whose place in someone's life can pass to another."""
RELATIONS = (WOMEN | MEN) - word_set("girl lady woman miss mrs ms boy guy man mr") | word_set(
    """assistant baby buddy child client colleague cousin coworker friend kid mate neighbor
    neighbour teacher teammate"""
)
RELATIONS |= PETS | REPLACEABLE
TITLES = word_set("dr mr mrs ms prof")
# Nouns that often open a sentence, where their capital would pass them off as names.
COMMON_NOUNS = word_set(
    """art change coffee dance dinner exercise family food friends growth health home hope kids life
    lunch money music nature news people pets practice progress rain research school sleep sports
    success summer tea things time traffic weather winter yoga"""
)

INTERJECTIONS = word_set(
    """ah aha alright anyway anyways aw aww awww btw cheers congrats congratulations cool exactly
    fyi gosh great ha haha hahaha hello hey hi hiya hmm lmao lol man nah nice no nope oh ok okay omg
    oof ooh oops phew plus ps right sorry sure thanks ugh uh um wait welp well whoa whoops woah
    woohoo wow yay yea yeah yep yes yo yup absolutely definitely totally awesome agreed tbh ngl"""
)
PRAISE = word_set(
    """adorable amazing awesome beautiful best better big brave brilliant cool crazy cute excellent
    exciting fantastic fascinating fine fun glad good gorgeous great happy hard helpful huge
    impressive incredible insane insightful inspiring interesting kind little lovely lucky nice okay
    perfect powerful precious proud real right sad sorry special stunning sure sweet terrible tough
    true wild wonderful whole"""
)

CASUAL = {
    pair.partition("=")[0]: pair.partition("=")[2].replace("_", " ")
    for pair in word_set("""
    im=i'm ive=i've hes=he's shes=she's thats=that's whats=what's theres=there's theyre=they're
    theyve=they've weve=we've youre=you're youve=you've heres=here's u=you ur=your gonna=going_to
    wanna=want_to gotta=have_to hafta=have_to bc=because cuz=because cos=because coz=because
    tho=though rn=right_now atm=at_the_moment pls=please plz=please bf=boyfriend gf=girlfriend
    appt=appointment bday=birthday fav=favorite fave=favourite abt=about thru=through til=until
    teh=the hte=the adn=and nad=and wiht=with taht=that jsut=just nvm=never_mind idk=i_don't_know
    mtg=meeting yrs=years yr=year wk=week wks=weeks alot=a_lot luv=love w=with n=and nite=night
    finaly=finally ya=you""")
} | {verb.replace("'", ""): verb for verb in CONTRACTIONS if "'" in verb}
"""Spellings that people type in chat, and what they stand for."""
