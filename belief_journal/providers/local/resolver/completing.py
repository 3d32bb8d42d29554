"""Makes whole clauses of what people type in short: no subject, a label, a request to note something."""

from __future__ import annotations

import re
from collections.abc import Sequence

from belief_journal.language import lexicon
from belief_journal.language.clauses import Clause, has_verb
from belief_journal.language.inflection import is_past, known_forms
from belief_journal.language.measures import are_comparable, measures_of
from belief_journal.language.naming import first_phrase
from belief_journal.language.patterns import pattern
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver.excerpts import Excerpt
from belief_journal.providers.local.resolver.facts import is_a_job
from belief_journal.providers.local.resolver.splitting import Part

_LIST = r"(?:my|the|our) (?:[\w-]+ ){0,3}?(?:list|tasks|todos?|to-dos?|calendar|agenda)\b"
_PLEASE = r"(?:(?:please|just|also|can you|could you|you can|i can|i'd like to|go ahead and|actually|now) )*"
# Each pattern, and the words that go before and after its group `it`.
_SHORT_FORMS = [
    (pattern(form), before, after)
    for form, before, after in (
        (
            rf"{_PLEASE}(?:remind me|don't let me forget|i (?:must|mustn't|can't) forget|remember|don't forget) to (?P<it>.+)",
            "I need to ",
            "",
        ),
        (rf"{_PLEASE}(?:add|put) (?P<it>.+) (?:to|on) {_LIST}.*", "I need to ", ""),
        (r"(?:to[- ]?do|task)s?(?: list)?(?: for \w+)?: (?P<it>.+)", "I need to ", ""),
        (
            rf"{_PLEASE}(?:remove|delete|cross|tick|take|scratch|drop) (?P<it>.+) (?:from|off) {_LIST}.*",
            "I removed ",
            " from the list",
        ),
        (
            rf"{_PLEASE}(?:call me|you can call me|(?:my )?name's|the name's) (?P<it>[\w-]+(?: [A-Z][\w-]+)?)[.!]*$",
            "My name is ",
            "",
        ),
        (r"me and (?P<it>(?:my |the )?[\w-]+)(?= )", "", " and I"),
        (
            r"(?:an? )?(?P<it>(?:[\w-]+ ){1,3}(?:fan|user|owner|student|nurse|teacher|dev|engineer|mom|mum|dad)) here\b",
            "I am a ",
            "",
        ),
    )
]
_LABEL = pattern(r"(?P<label>(?:[\w'-]+ ){0,3}[\w'-]+)\s*(?::|->|→) +(?P<value>\S.*)")
_MY_OWN = pattern(
    r"(?:new|current|updated|favou?rite|preferred) |(?:name|age|job|address|email|phone|number|diet|birthday|location|city|pronouns|allerg\w+|budget|goal)$"
)
_DESCRIBES_ME = pattern(
    r"""(?:(?:also|still|now|not|very|super|really|severely|currently|officially|no longer) )*
    (?:allergic|vegan|vegetarian|pescatarian|based|married|engaged|divorced|single|pregnant|retired|lactose|gluten|diabetic
    |obsessed|done with|back (?:in|at|on|to|from)|off (?:to|work|sick|until|this|today)|out (?:of|sick|until|today|this)|on (?:call|holiday|vacation|leave)
    |ooo|wfh|away|sick|stuck|(?:a )?(?:big|huge) fan|from [A-Z]|born|in \w+ (?:until|this week|for))\b"""
)
_AT_A_FIRM = re.compile(r"(?i:currently|now|still) (?:at|in|with) [A-Z]")
_HABITS = lexicon.LIKING | lexicon.word_set(
    "need want live work have own drive study teach speak plan hope use take"
)
_OPINIONS = lexicon.word_set(
    "sounds looks seems makes feels works helps means depends takes thanks"
)
_CORRECTION = pattern(
    r"""(?:(?:i|sorry i) meant?(?: to say)?|make (?:that|it)|(?:it's|it is|that's|that should be|it should be|should be|it was)(?: actually| now)?
    |actually(?: it's| it is)?)[,:]? (?P<value>[^,;]{1,40}?)(?:,? (?:and )?not (?P<old>[^,;]{1,40}?))?(?: actually| instead)?[.!]*$"""
)
_WHAT_WAS_ASKED = [
    (pattern(question), answer)
    for question, answer in (
        (r"where do you (live|work|study)\b", r"I \1 {in}"),
        (r"where are you (based|from|located)\b", r"I am \1 {in}"),
        (r"what(?:'s| is) your ([\w -]{2,30}?)\?", r"My \1 is "),
        (r"what are you (allergic to)\b", r"I am \1 "),
        (r"how old are you", "I am "),
        (r"what do you do(?: for (?:work|a living))?\?", "I work as "),
        (r"what (?:\w+ ){0,2}do you (drive|use|study|speak|prefer|take|play|like)\b", r"I \1 "),
    )
]


def completed(part: Part, previous: Excerpt | None) -> Excerpt:
    """`previous` is the clause before it in the sentence, already whole."""
    said = part.words
    for form, before, after in _SHORT_FORMS:
        if match := form.match(said.text):
            return before + said.group(match, "it") + after + said[match.end() :]
    clause = said.clause
    if previous and part.shares_subject and (shared := _subject_of(previous, clause, said)):
        return shared + " " + said
    if (match := _LABEL.fullmatch(said.text)) and not any(
        Sentence(match["label"]).is_verb(at) or is_past(word.low)
        for at, word in enumerate(Sentence(match["label"]))
        if at or is_past(word.low)
    ):
        owner = "My " if _MY_OWN.match(match["label"]) else ""
        return (
            owner
            + _lowered(said.group(match, "label"), bool(owner))
            + " is "
            + said.group(match, "value")
        )
    if opener := _left_out_subject(said, clause):
        return opener + _lowered(said, True)
    return said


def _lowered(said: Excerpt, wanted: bool) -> Excerpt:
    return said.sub(re.compile(r"^[A-Z](?=[a-z])"), str.lower) if wanted else said


def _subject_of(previous: Excerpt, clause: Clause, said: Excerpt) -> Excerpt | None:
    earlier = previous.clause
    if not earlier.subject or earlier.first_verb is None:
        return None
    first = Sentence(said.text)[Sentence(said.text).past_adverbs(0)].low
    subject = previous[earlier.subject[0].start : earlier.subject[-1].end]
    if (
        subject.text.lower() in ("i", "we")
        and "present" in known_forms(first)
        and first not in ("am", "are")
    ):
        return None  # "We deploy with Jenkins, takes 25 minutes"
    perfect = earlier.perfect and known_forms(first) == {"participle"}
    return subject + " have" if perfect else subject


def _left_out_subject(said: Excerpt, clause: Clause) -> str:
    """The words that the speaker left out of the start of "sold the car" or "allergic to nuts"."""
    sentence = Sentence(said.text)
    at = sentence.past_adverbs(0)
    word, following = sentence[at].low, sentence[at + 1]
    forms = known_forms(word)
    if _DESCRIBES_ME.match(said.text) and (not clause.subject or not clause.verb):
        return "I am "
    if not clause.verb and (
        _AT_A_FIRM.match(said.text)
        or (
            said.tokens
            and is_a_job(said[: first_phrase(said.tokens)[-1].end], surely=True)
            and len(said.tokens) <= 6
        )
    ):
        return "I am "
    if word == "have" and re.match(
        r"have an? (?:nice|good|great|lovely|look|go)\b", said.text, re.IGNORECASE
    ):
        return ""
    if word == "new" and clause.verb == "be":
        return "My "
    is_the_subject = any(
        sentence.is_verb(later)
        and sentence[later - 1].low
        not in lexicon.SUBJECT_PRONOUNS | lexicon.DETERMINERS | {"that", "to"}
        and (
            sentence[later + 1].low in ("me", "us", "so", "such")
            or sentence[later].low in lexicon.BE
        )
        for later in range(at + 1, len(sentence))
    )
    if (
        "gerund" in forms
        and following.is_word
        and not is_the_subject
        and not (
            clause.subject
            and clause.first_verb
            and (
                clause.first_verb.word in lexicon.AUXILIARIES | _OPINIONS
                or clause.first_verb.word in ("moved", "got", "starts")
            )
        )
    ):
        return "I am " if following.low not in ("at", "on") or word != "meeting" else ""
    if word == "been" or (forms == {"participle"} and following.is_word):
        return "I have "
    if (
        clause.subject
        or not clause.verb
        or word in _OPINIONS
        or not (following.is_word or is_past(word))
    ):
        return ""
    if (
        is_past(word)
        or word in ("am", "can't", "haven't", "didn't", "won't")
        or (
            word in ("will", "must")
            and following.low not in ("be", "feel", "have", "do")
            and not sentence[at].clitic
        )
        or (at and "past" in forms)
    ):
        return "I "
    verb = sentence[sentence.past_adverbs(at + 1)].low if word in ("don't", "do") else word
    standing = sentence[0].low in ("always", "never", "please") or (
        verb in ("use", "take", "drive") and not at and word != "don't"
    )
    if word == "don't" and verb in ("use", "take") and "anymore" not in said.text:
        return ""
    return (
        "I "
        if (
            verb in _HABITS
            or (verb in ("start", "go", "smoke") and (at or word != verb or following.low == "at"))
        )
        and not standing
        else ""
    )


def with_heading(said: Excerpt, heading: str) -> Excerpt:
    """An item of a list, with the words that lead into the list: "I'm allergic to:"."""
    lead = heading.rstrip(": ")
    if re.search(
        r"\b(?:to[- ]?do|tasks?|errands|need to (?:get )?do(?:ne)?)\b", lead, re.IGNORECASE
    ):
        return "I need to " + _lowered(said, True)
    clause = Excerpt.of(lead).clause
    if clause.subject and clause.verb and not has_verb(said.tokens[1:]):
        if not clause.rest or clause.rest[-1].word in lexicon.LINKS:
            return f"{lead} " + said
    return said


def as_answer(said: Excerpt, question: str) -> Excerpt:
    """A bare "Oslo" after "Where do you live?"."""
    if (
        has_verb(said.tokens)
        or len(said.tokens) > 6
        or said.tokens[0].word in lexicon.INTERJECTIONS | {"not", "why", "none", "nothing"}
    ):
        return said
    for asked, answer in _WHAT_WAS_ASKED:
        if match := asked.search(question):
            placed = said.tokens[0].word in lexicon.LINKS or "from" in match[0]
            link = "" if placed else "at " if "work" in match[0] or "study" in match[0] else "in "
            return match.expand(answer).format(**{"in": link}) + said
    return said


def is_correction(said: Excerpt) -> bool:
    return bool(_CORRECTION.fullmatch(said.text))


def as_correction(said: Excerpt, earlier: Sequence[Excerpt]) -> Excerpt | None:
    """ "Oops, I meant 4pm" as the earlier clause over again, with the new value in it.

    `earlier` holds the speaker's own clauses, latest first.
    """
    match = _CORRECTION.fullmatch(said.text)
    if match is None:
        return None
    value = said.group(match, "value")
    explicit = match["old"] or re.search(r"\bmeant?\b|\bmake\b", said.text, re.IGNORECASE)
    plain_words = [
        token
        for token in value.tokens
        if not token.sort and token.word not in lexicon.FUNCTION_WORDS
    ]
    if (
        not value.tokens
        or (has_verb(value.tokens) and not match["old"])
        or (not explicit and (len(plain_words) > 1 or "of" in value.text.split()))
    ):
        return None
    for clause in earlier:
        if span := _replaced(clause, value, match["old"], sure=bool(explicit)):
            start, end = span
            if value.tokens[0].word in lexicon.LINKS and (
                link := re.search(r"\b(?:in|at|on|for|to) $", clause.text[:start])
            ):
                return (
                    clause.text[: link.start()]
                    + value
                    + f"{clause.text[end:].rstrip('.!')}, not {clause.text[start:end]}"
                )
            return (
                clause.text[:start]
                + value
                + f"{clause.text[end:].rstrip('.!')}, not {clause.text[start:end]}"
            )
    return None


def _replaced(
    clause: Excerpt, value: Excerpt, old: str | None, *, sure: bool
) -> tuple[int, int] | None:
    if old:
        found = re.search(
            rf"(?<!\w){re.escape(re.sub(r'(?i)^(?:the|an?|on|at|in) ', '', old))}(?!\w)",
            clause.text,
            re.IGNORECASE,
        )
        if found:
            return found.span()
    wanted = measures_of(value.tokens)
    tokens = clause.tokens
    for token in reversed(tokens) if wanted else ():
        if any(are_comparable(wanted[0], own) for own in measures_of([token])):
            same = [t for t in tokens if t.start < token.end and token.start < t.end]
            start, end = min(t.start for t in same), max(t.end for t in same)
            unit = re.match(r" ?[a-z]+", clause.text[end:])
            repeats = (
                unit
                and wanted[0].unit
                and unit[0].strip().rstrip("s") == wanted[0].unit.rstrip("s")
            )
            return start - (
                clause.text[start - 1 : start] in tuple("$€£") and value.text[0] in "$€£"
            ), end + (unit.end() if unit and repeats else 0)
    names = [t for t in tokens[1:] if t.capital and t.word != "i"]
    if sure and not wanted and names and value.tokens[-1].capital:
        first = next(
            t
            for at, t in enumerate(names)
            if all(b.start - a.end <= 1 for a, b in zip(names[at:], names[at + 1 :], strict=False))
        )
        return first.start, names[-1].end
    return None
