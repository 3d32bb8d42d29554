"""The English words that the local resolver knows."""

from __future__ import annotations

from belief_journal.language.dates.vocabulary import MONTHS, WEEKDAYS
from belief_journal.language.english import (
    ADVERBS,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    third_person,
    word_set,
)

PRONOUNS = word_set(
    """i me mine myself you yours yourself he him himself she hers herself it itself we us ours
    ourselves they them theirs themselves one someone something anyone anything everyone everything
    nobody nothing everybody somebody all both let"""
)
MODALS = word_set(
    """can ain't cannot can't could couldn't may might must mustn't shall should shouldn't will
    won't would wouldn't gonna gotta"""
)
PAST_AUXILIARIES = word_set("was were wasn't weren't had hadn't did didn't")
AUXILIARIES = (
    MODALS
    | PAST_AUXILIARIES
    | word_set("am is are isn't aren't has have hasn't haven't do does don't doesn't be been")
)
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | ADVERBS | PRONOUNS | AUXILIARIES

LIKING = word_set("adore avoid despise detest dislike drink eat enjoy hate like loathe love prefer")
WANTING = word_set("aim aspire dream hope intend plan wanna want wish")
REPORTING = word_set("bet believe guess hear know mention reckon say suppose tell think wonder")
VERBS = (
    LIKING
    | WANTING
    | REPORTING
    | word_set(
        """agree appreciate ask become begin belong bring build buy call care come commute cook cost
        cycle depend deploy drive end feel find fly get give go grow have help hold join keep lead
        learn leave listen live look maintain make manage mean meet miss move need own paint pay
        play practice read remember remind report ride run see seem send share ship sing sleep smoke
        sound speak spend start stay stop study support swim switch take talk teach travel try
        understand use visit volunteer wake walk watch wear work write"""
    )
)
VERBS_S = frozenset(map(third_person, VERBS))
IRREGULAR_PAST = word_set(
    """ate became began bit blew bought broke brought built came caught chose cut shut split upset
    drank drew drove dug fed fell felt flew forgot fought found froze gave got grew heard held hid
    hit hung hurt kept knew led left lent lost made meant met paid put quit ran rang rode said sang
    sat saw sent set shook shot slept sold spent spoke stole stood stuck swam taught thought threw
    told took understood went woke won wore wrote"""
)
PARTICIPLES = word_set("been begun chosen done driven gone gotten grown known seen taken written")
CHANGES = word_set(
    """became changed divorced joined left married moved quit relocated started stopped switched
    turned now anymore longer instead"""
)

WOMEN = word_set(
    """aunt daughter fiancee girl girlfriend grandma grandmother lady mom mother mum niece sister
    wife woman miss mrs ms"""
)
MEN = word_set(
    """boy boyfriend brother dad father fiance grandfather grandpa guy husband man nephew son uncle
    mr"""
)
RELATIONS = (WOMEN | MEN) - word_set("girl lady woman miss mrs ms boy guy man mr") | word_set(
    """assistant baby boss buddy cat child client coach colleague cousin coworker dentist doctor dog
    friend kid landlord manager mentor neighbor neighbour partner pup puppy roommate spouse
    supervisor teacher teammate therapist"""
)
# Nouns that often open a sentence, where their capital would pass them off as names.
COMMON_NOUNS = word_set(
    """art change coffee dance dinner exercise family food friends growth health home hope kids life
    lunch money music nature news people pets practice progress rain research school sleep sports
    success summer tea things time traffic weather winter yoga"""
)
CALENDAR_WORDS = frozenset(MONTHS.keys() | WEEKDAYS.keys())

INTERJECTIONS = word_set(
    """ah aha alright anyway anyways aw aww awww btw cheers congrats congratulations cool exactly
    fyi gosh great ha haha hello hey hi hmm lol man nah nice no nope oh ok okay omg oof ooh oops
    plus right sorry sure thanks ugh uh um well whoa woah woohoo wow yay yea yeah yep yes yo yup
    absolutely definitely totally awesome agreed"""
)
PRAISE = word_set(
    """adorable amazing awesome beautiful best better big brave brilliant cool crazy cute excellent
    exciting fantastic fine fun glad good gorgeous great happy hard helpful huge impressive
    incredible inspiring interesting kind little lovely lucky nice okay perfect powerful precious
    proud real right sad sorry special stunning sure sweet terrible tough true wonderful whole"""
)
SMALL_TALK = (
    INTERJECTIONS
    | PRAISE
    | word_set(
        """afternoon agree appreciate appreciated back bye care catch chat chatting check course day
        doing doubt evening enjoy excited feel get glad go going goodbye got gotcha hear hearing
        help hope idea indeed job keep know later look looks lot love luck made make makes mean
        means meet more morning much news night noted photo pic picture please pleasure point
        problem safe see seeing seems sense sharing soon sound sounds stay support take talk talking
        thank thing things time touch understand understood wait way welcome words work worries"""
    )
)


def is_past(word: str) -> bool:
    regular = len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
    return regular or word in IRREGULAR_PAST or word in PAST_AUXILIARIES or word == "agreed"


def is_adverb(word: str) -> bool:
    verb = word in ("apply", "reply", "supply", "comply", "family", "rally")
    return word in ADVERBS or (len(word) > 4 and word.endswith("ly") and not verb)
