"""Makes whole clauses of what people type in short: with no subject, as a label, or as a list."""

from __future__ import annotations

import re

from belief_journal.language import lexicon
from belief_journal.language.clauses import has_verb
from belief_journal.language.inflection import as_verb, is_past, known_forms
from belief_journal.language.lexicon import word_set
from belief_journal.language.naming import first_phrase
from belief_journal.language.patterns import pattern
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.facts import is_a_job
from belief_journal.providers.local.resolver.splitting import Part

_LIST = r"(?:my|the|our) (?:[\w-]+ ){0,3}?(?:list|tasks|todos?|to-dos?|calendar|agenda)\b.*"
_PLEASE = r"(?:(?:please|just|also|can you|could you|you can|i can|i'd like to|go ahead and|now) )*"
_TO_DO = "I need to {}"
# Each form, and the clause that its group `it` goes into.
_SHORT_FORMS = {
    pattern(
        rf"""{_PLEASE}(?:remind me|don't let me forget|i (?:must|mustn't|can't) forget|remember
    |don't forget) to (?P<it>.+)"""
    ): _TO_DO,
    pattern(rf"{_PLEASE}(?:add|put) (?P<it>.+) (?:to|on) {_LIST}"): _TO_DO,
    pattern(r"(?:to[- ]?do|task)s?(?: list)?(?: for \w+)?: (?P<it>.+)"): _TO_DO,
    pattern(
        rf"""{_PLEASE}(?:remove|delete|cross|tick|take|scratch|drop) (?P<it>.+) (?:from
    |off) {_LIST}"""
    ): "I removed {} from the list",
    pattern(
        rf"""{_PLEASE}(?:call me|(?:my |the )?name's) (?P<it>[\w-]+(?: (?-i:[A-Z])[\w-]+)?)[.!]*$"""
    ): "My name is {}",
    pattern(rf"{_PLEASE}(?:change|update|switch|set) (?P<it>(?:my|our) .+ to .+)"): "I changed {}",
    pattern(
        r"""(?:my )?first (?:day|week|month|shift) at (?P<it>(?-i:[A-Z])[\w&'-]*
    (?: (?-i:[A-Z])[\w&'-]*)*)(?: is)?(?: done| over| down)?(?=[.!]*$)"""
    ): "I started at {}",
    pattern(r"me and (?P<it>(?:my |the )?[\w-]+(?: (?-i:[A-Z])[\w-]+)?)(?= )"): "{} and I",
    pattern(
        r"""(?:an? )?(?P<it>(?:[\w-]+ ){1,3}(?:fan|user|owner|student|nurse|teacher|dev|engineer|mom
    |mum|dad)) here\b"""
    ): "I am a {}",
}
_LABEL = pattern(r"(?P<label>(?:[\w'-]+ ){0,5}[\w'-]+)\s*(?::|->|→|(?<= )=) +(?P<value>\S.*)")
_MY_OWN = pattern(
    r"""(?:new|current|updated|favou?rite|preferred) |(?:name|age|job|employer|title|address|email
    |phone|number|diet|birthday|location|city|timezone|pronouns|allerg\w+|budget|goal)$"""
)
_DESCRIBES_ME = pattern(
    r"""(?:(?:also|still|now|not|very|super|really|severely|currently|officially|no longer) )*
    (?:allergic|vegan|vegetarian|pescatarian|based|married|engaged|divorced|single|pregnant|retired
    |into(?= )|(?:scared|terrified|afraid) of|lactose|diabetic|obsessed
    |hungover|jet-?lagged|done with|back (?:in|at|on|to|from)
    |off (?:to|work|sick|until|this|today)|out (?:of|sick|until|today|this)
    |on (?:call|holiday|vacation|leave|[\w ]{3,30} for my|\d+ ?(?:mg|mcg))|ooo|wfh|away|sick|stuck
    |(?:a )?(?:big|huge) fan|born
    |in \w+ (?:until|this week|for))\b|(?:currently|now|still) (?:at|in|with) (?-i:[A-Z])"""
)
_HEADS_A_TO_DO_LIST = pattern(r"\b(?:to[- ]?do|tasks?|errands|need to (?:get )?do(?:ne)?)\b")
_WISHES_WELL = pattern(r"have an? (?:nice|good|great|lovely|look|go)\b")
_HABITS = lexicon.LIKING | word_set("need want live work have own study teach speak plan hope")
# With no subject these are commands, unless an adverb shows otherwise: "still use Vim".
_HABITS_OR_COMMANDS = word_set("use take drive start go smoke")
_REACTIONS = word_set("sounds looks seems makes feels works helps means depends takes thanks")
_ONLY_AFTER_I = word_set("am can't haven't didn't won't")
_ANSWERS = {
    pattern(r"where do you (live)\b"): r"I \1 in ",
    pattern(r"where do you (work|study)\b"): r"I \1 at ",
    pattern(r"where are you (based|located)\b"): r"I am \1 in ",
    pattern(r"(?:where|what) are you (from|allergic to)\b"): r"I am \1 ",
    pattern(r"what(?:'s| is) your ([\w -]{2,30}?)\?"): r"My \1 is ",
    pattern(r"how old are you"): "I am ",
    pattern(r"what do you do(?: for (?:work|a living))?\?"): "I work as ",
    pattern(r"what (?:\w+ ){0,2}do you (drive|use|study|speak|prefer|take|play|like)\b"): r"I \1 ",
}
_NO_ANSWER = lexicon.INTERJECTIONS | word_set("not why none nothing")


def completed(part: Part, previous: Excerpt | None) -> Excerpt:
    """`previous` is the clause before it in the sentence, already whole."""
    said = part.words
    for form, clause in _SHORT_FORMS.items():
        if match := form.match(said.text):
            before, after = clause.split("{}")
            return before + said.group(match, "it") + after + said[match.end() :]
    if (
        previous
        and part.shares_subject
        and "=" not in said.text
        and (shared := _subject_of(previous, said))
    ):
        return shared + " " + said
    if (match := _LABEL.fullmatch(said.text)) and not _has_a_verb(Sentence(match["label"])):
        label, value = said.group(match, "label"), said.group(match, "value")
        verb = value.clause.first_verb
        if value.clause.subject and verb and verb.word in lexicon.AUXILIARIES:
            return value  # "From the meeting: sprints are three weeks"
        label = "My " + _lowered(label) if _MY_OWN.match(label.text) else label
        return label + " is " + value
    opener = _left_out_subject(said)
    return opener + _lowered(said) if opener else said


def _lowered(said: Excerpt) -> Excerpt:
    return said.sub(re.compile(r"^[A-Z](?=[a-z])"), str.lower)


def _has_a_verb(label: Sentence) -> bool:
    return any(
        is_past(word.low)
        or word.clitic not in ("", "s")
        or (label.is_verb(at) and 0 < at < len(label) - 1)
        for at, word in enumerate(label)
    )


def _subject_of(previous: Excerpt, said: Excerpt) -> Excerpt | None:
    earlier, sentence = previous.clause, Sentence(said.text)
    if not earlier.subject:
        return None
    verb = sentence[sentence.past_adverbs(0)].low
    subject = previous[earlier.subject[0].start : earlier.subject[-1].end]
    if (
        subject.text.lower() in ("i", "we")
        and known_forms(verb) == {"present"}
        and verb.endswith("s")
    ):
        return None  # "We deploy with Jenkins, takes 25 minutes"
    return subject + " have" if earlier.perfect and known_forms(verb) == {"participle"} else subject


def _left_out_subject(said: Excerpt) -> str:
    """The words that the speaker left out of the start of "sold the car" or "allergic to nuts"."""
    sentence, clause = Sentence(said.text), said.clause
    at = sentence.past_adverbs(0)
    word = sentence[at].low
    if _describes_the_speaker(said) or _is_doing(said, sentence, at):
        return "I am "
    if word == "new" and clause.verb == "be":
        return "My "
    if word == "been" or (known_forms(word) == {"participle"} and sentence[at + 1].is_word):
        return "I have "
    return "I " if clause.verb and not clause.subject and _is_my_verb(sentence, at) else ""


def _describes_the_speaker(said: Excerpt) -> bool:
    if _DESCRIBES_ME.match(said.text):
        return not (said.clause.subject and said.clause.verb)
    role = first_phrase(said.tokens) if not said.clause.verb and len(said.tokens) <= 6 else ()
    return bool(role) and is_a_job(said[: role[-1].end], surely=True)


def _is_doing(said: Excerpt, sentence: Sentence, at: int) -> bool:
    """True for "planning a trip", but not for "planning is hard" or "meeting at 3"."""
    word, following = sentence[at].low, sentence[at + 1]
    unlisted = word.endswith("ing") and following.low in lexicon.DETERMINERS and len(word) > 6
    if not following.is_word or not ("gerund" in known_forms(word) or (unlisted and as_verb(word))):
        return False
    verb = said.clause.first_verb if said.clause.subject else None
    has_its_own = verb is not None and verb.word in lexicon.AUXILIARIES | _REACTIONS | {
        "moved",
        "got",
    }
    acts_on_me = re.search(r"\b\w+(?:s|ed|made) (?:me|us)\b", said.text)
    return not (has_its_own or acts_on_me or (word == "meeting" and following.low in ("at", "on")))


def _is_my_verb(sentence: Sentence, at: int) -> bool:
    word, following = sentence[at].low, sentence[at + 1]
    if is_past(word) or word in _ONLY_AFTER_I:
        return True
    commands = sentence[0].low in ("always", "never", "please") or _WISHES_WELL.match(sentence.text)
    if commands or not following.is_word:
        return False
    if word in ("will", "must"):
        return following.low not in ("be", "feel", "have", "do")
    if "past" in known_forms(word):  # "Cut" and "put" are also commands.
        return at > 0 or bool(re.search(r" (?:to|from) \W?\d| over to ", sentence.text))
    denied = word in ("don't", "do")
    verb = sentence[sentence.past_adverbs(at + 1)].low if denied else word
    is_a_habit = at > 0 or "anymore" in sentence.text or (verb, following.low) == ("start", "at")
    return verb in _HABITS or (verb in _HABITS_OR_COMMANDS and is_a_habit)


def with_heading(said: Excerpt, heading: str) -> Excerpt:
    """An item of a list, with the words that lead into the list: "I'm allergic to:"."""
    if _HEADS_A_TO_DO_LIST.search(heading):
        return "I need to " + _lowered(said)
    completes_it = leads_in(Excerpt.of(heading)) and not has_verb(said.tokens[1:])
    return f"{heading} " + said if completes_it else said


def leads_in(heading: Excerpt) -> bool:
    """Whether the words before a colon lack only their object."""
    clause = heading.clause
    lacks_its_object = not clause.rest or clause.rest[-1].word in lexicon.LINKS
    return bool(clause.subject and clause.verb and lacks_its_object)


def as_answer(said: Excerpt, question: str) -> Excerpt:
    """A bare "Oslo" after "Where do you live?"."""
    tokens = said.tokens
    if len(tokens) <= 6 and tokens[0].word not in _NO_ANSWER and not has_verb(tokens):
        for asked, answer in _ANSWERS.items():
            if match := asked.search(question):
                return (
                    match.expand(answer)
                    + said[
                        tokens[1].start if tokens[1:] and tokens[0].word in lexicon.LINKS else 0 :
                    ]
                )
    return said
