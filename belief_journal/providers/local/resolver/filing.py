"""Gives a statement its subjects, its claim type and, where only one value can hold, a topic.

The reconciler may close any claim but a note, so whatever is not plainly one fact about one
subject is filed as a note.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from belief_journal.core.turns import (
    Reference,
    ReferenceKind,
    ResolutionStatus,
    TemporalRole,
    Turn,
    is_agent,
    name_of,
)
from belief_journal.language.dates import find_dates
from belief_journal.language.english import (
    ADVERBS,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    word_set,
)
from belief_journal.language.text import normalize
from belief_journal.providers.local.resolver import lexicon
from belief_journal.providers.local.resolver.mentions import names
from belief_journal.providers.local.resolver.participants import addressee
from belief_journal.providers.local.resolver.words import Sentence

_LEAD_INS = ADVERBS - {"there", "here"} | {"and", "but", "so", "as", ","}
_BEFORE_A_DATE = PREPOSITIONS | {"starting", "beginning", "effective"}
_LONGEST_SUBJECT = 6
_MOST_SUBJECTS = 12
_RELATION = "|".join(sorted(lexicon.RELATIONS - word_set("cat dog pup puppy baby kid")))
_LIKING = "|".join(sorted(lexicon.LIKING))
_PROPER = r"[A-Z][\w'.&-]*(?:,? [A-Z][\w'.&-]*){0,3}"

# Each is matched at the start of the predicate, once its adverbs and "does not" are set aside.
_TYPES = {
    "goal": r"(?:wants?|wanna|plans?|hopes?|aims?|intends?|aspires?|would (?:like|love)) to\b"
    r"|dreams? of\b|(?:is|are) (?:planning|hoping|aiming|trying|training|saving|determined)\b",
    "preference": rf"(?:{_LIKING})s?\b|can(?:'t|not) stand\b|would prefer\b"
    r"|(?:is|are) (?:not )?(?:an? (?:\w+ )?fan|keen on|into|fond of|passionate)\b",
    "relationship": r"(?:is|are|got) (?:no longer |not |now )?(?:married|engaged|dating|friends)\b"
    rf"|reports? to\b|manages? [A-Z]|married\b|divorced\b"
    rf"|is .{{1,40}}'s (?:\w+ )?(?:{_RELATION})\b",
    "procedure": r"(?:should|must|has to|have to)(?:n't| always| never| not)\b",
}
_OWNED_TYPES = {
    "preference": r"\b(?:favou?rite|preferred)\b",
    "goal": r"\b(?:goal|dream|plan|aim|ambition)$",
    "relationship": rf"\b(?:{_RELATION})$",
}
_TOPICS = {
    "home": rf"lives in {_PROPER}",
    "employer": rf"works at {_PROPER}",
    "age": r"is \d{1,3} years old",
}
_ONE_VALUED = re.compile(r"favou?rite \w*[^\Ws]|birthday|time ?zone|(?:(?:first|last|full) )?name")
_SCHEDULED = re.compile(
    r"(?:(?:is|are|has been|was|got|will be|has) )?(?:now )?(?:on|due|moved|pushed|postponed"
    r"|slipped|delayed|extended|(?:re)?scheduled|planned|set for)\b"
    r"|(?:is|will be) (?:now )?(?:in |at )?$"
)
_PASSING = re.compile(
    r"(?:is|are) (?:\w+ )?(?:glad|happy|sorry|excited|proud|grateful|thankful|thrilled|sure|tired"
    r"|stoked|off|here|going|gonna|(?!living|working|using|studying)\w+ing)\b"
    r"|(?:feels?|agrees?|appreciates?|hopes?|wish(?:es)?|looks?|sounds?|seems?|means?|reminds?)\b"
)


class Filing(NamedTuple):
    subjects: tuple[str, ...]
    claim_type: str = "note"
    topic: str | None = None


class _Clause(NamedTuple):
    subjects: tuple[str, ...]
    owned: str
    """The "sister" of "Dana's sister"."""
    verb: int
    predicate: str


def file(statement: str, references: Sequence[Reference], turn: Turn) -> Filing:
    sentence = Sentence(statement)
    people = [person for person in (turn.speaker, addressee(turn)) if person]
    clause = _main_clause(sentence, _opening(sentence, turn), people)
    claim_type = _claim_type(sentence, clause, references)
    if clause and claim_type != "note":
        return Filing(clause.subjects, claim_type, _topic(sentence, clause))
    # Nothing closes a note, so it can be filed under everyone whom it names.
    named = [person for person in people if _names(statement, person)]
    named += [mention.name for mention in names(sentence) if mention.person]
    named += [c for r in references if r.kind is ReferenceKind.pronoun for c in r.candidates]
    subjects = [*(clause.subjects if clause else ()), *map(normalize, named)]
    about_a_name = named or (clause and any(names(sentence)))
    if not about_a_name and turn.speaker and not is_agent(turn.speaker):
        subjects.append(normalize(turn.speaker))
    return Filing(
        tuple(dict.fromkeys(s for s in subjects if len(s) < 100))[:_MOST_SUBJECTS], claim_type
    )


def _names(statement: str, person: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name_of(person))}(?!\w)", statement, re.IGNORECASE))


def _opening(sentence: Sentence, turn: Turn) -> int:
    """Where the subject starts, after any "So," or "Since March,"."""
    date_ends = {m.start: m.end for m in find_dates(sentence.text[:80], turn.said_at)}
    place = 0
    while place < len(sentence):
        word = sentence[place]
        if word.start in date_ends and not sentence.is_name(place):
            place = sum(w.start < date_ends[word.start] for w in sentence)
        elif (
            word.low in _LEAD_INS
            or (sentence[place + 1].start in date_ends and word.low in _BEFORE_A_DATE)
            or (lexicon.is_adverb(word.low) and sentence[place + 1].text == ",")
        ):
            place += 1
        elif word.low in PREPOSITIONS:
            place = next(
                (p for p in range(place, place + 8) if sentence[p].text == ","), len(sentence)
            )
        else:
            break
    return place


def _main_clause(sentence: Sentence, first: int, people: list[str]) -> _Clause | None:
    opener = sentence[first].low
    if opener in (lexicon.FUNCTION_WORDS - {"the", "will", "may"}) or not sentence[first].is_word:
        return None
    verbal = opener in lexicon.VERBS_S or opener.endswith("ing") or sentence.is_verb(first)
    if not sentence.is_name(first) and (verbal or opener in lexicon.PRAISE or opener.isdigit()):
        return None
    second = sentence[first + 1]
    compound = second.text.islower() and second.low not in lexicon.FUNCTION_WORDS
    is_noun = sentence.is_verb(first + 1) or (compound and sentence.is_verb(first + 2))
    if opener in lexicon.VERBS | lexicon.SMALL_TALK and not (is_noun or sentence.is_name(first)):
        return None  # "Keep Ada posted" has no subject.
    for place in range(first + 1, first + _LONGEST_SUBJECT + 1):
        verb, last = sentence.past_adverbs(place), sentence[place - 1]
        if last.text == "." and sentence[place - 2].low in ("mr", "mrs", "ms", "dr"):
            continue
        if not last.is_word or last.low in lexicon.PRONOUNS | CONJUNCTIONS - {"and"}:
            return None
        contracted = _contracted_verb(sentence, place)
        if contracted or (not last.clitic and _is_main_verb(sentence, first, place, verb)):
            subjects, owned = _subjects(sentence, first, place, people)
            rest = sentence.text[sentence[verb].start :] if verb < len(sentence) else ""
            rest = re.sub(r"^(?:do|does)(?:n['’]t| not) (?:really |actually )?", "", rest)
            return _Clause(subjects, owned, verb, contracted + rest) if subjects else None
    return None


def _contracted_verb(sentence: Sentence, place: int) -> str:
    """The verb that hides in "Dana's been" or "Dana's a nurse", as against "Dana's dog"."""
    clitic, word = sentence[place - 1].clitic, sentence[place].low
    if clitic != "s":
        return {"ll": "will ", "d": "would "}.get(clitic, "")
    if word in lexicon.PARTICIPLES or word in ("got", "moved"):
        return "has "
    trailing = word.endswith("ing") and sentence[place + 1].low in PREPOSITIONS | DETERMINERS
    return "is " if word in lexicon.FUNCTION_WORDS or word == "due" or trailing else ""


def _is_main_verb(sentence: Sentence, first: int, place: int, verb: int) -> bool:
    last, word = sentence[place - 1], sentence[verb].low
    if last.low in DETERMINERS | PREPOSITIONS | {"and"}:
        return False
    if word in lexicon.AUXILIARIES:
        return True
    if sentence.is_verb(verb):
        return sentence[verb + 1].low not in lexicon.AUXILIARIES  # "The test runs are slow".
    if word in lexicon.VERBS:
        return last.low.endswith("s") or sentence[place - 2].low == "and"
    named = sentence.is_name(place - 1) or last.low in ("user", "agent") or place == first + 1
    is_new_verb = word.endswith("s") and word not in lexicon.FUNCTION_WORDS and word.islower()
    return named and is_new_verb and sentence[verb + 1].low not in lexicon.AUXILIARIES


def _subjects(
    sentence: Sentence, first: int, stop: int, people: list[str]
) -> tuple[tuple[str, ...], str]:
    owner = next((p + 1 for p in range(first, stop - 1) if sentence[p].clitic == "s"), stop)
    owned = normalize(sentence.between(owner, stop)) if owner < stop else ""
    if sentence[stop - 2].low in lexicon.RELATIONS and sentence.is_name(stop - 1):
        return (normalize(sentence[stop - 1].text),), ""  # "Dana's sister Ada" is Ada.
    first = next((p + 2 for p in range(first, owner - 2) if sentence[p].low == "deadline"), first)
    owner = next((p for p in range(first + 1, owner) if sentence[p].low in PREPOSITIONS), owner)
    known = {normalize(name_of(person)): normalize(person) for person in people}
    parts = normalize(sentence.between(first, owner)).split(" and ")
    subjects = (
        known.get(part) or part.removeprefix("the ").removesuffix(" deadline")
        for part in parts
        if part != "others"
    )
    return tuple(dict.fromkeys(s for s in subjects if len(s) < 100)), owned


def _claim_type(sentence: Sentence, clause: _Clause | None, references: Sequence[Reference]) -> str:
    said = {word.low for word in sentence}
    if any(
        r.status is ResolutionStatus.indeterminate and r.kind is not ReferenceKind.relative_time
        for r in references
    ):
        return "note"  # "Tom likes it" and "Tom hates it" may be about different things.
    if clause is None:
        standing = sentence[int(sentence[0].low == "please")].low in ("always", "never", "whenever")
        return (
            "procedure" if standing and not {"i", "she", "he", "it"} & said else _dated(references)
        )
    if _is_compound(sentence, clause.verb) and not said & lexicon.CHANGES:
        return "note"
    predicate, verb = clause.predicate.replace("’", "'"), sentence[clause.verb].low
    if _dated(references) == "deadline" or _is_scheduled(clause, references):
        return "deadline"
    if verb.removesuffix("s") in lexicon.REPORTING or said & {"if", "maybe", "might", "perhaps"}:
        return "note"
    for claim_type, pattern in _OWNED_TYPES.items():
        states = re.match(r"is (?:now |no longer )?(?:[A-Z]|named|called)", predicate)
        if re.search(pattern, clause.owned) and (states or claim_type != "relationship"):
            return claim_type
    for claim_type, pattern in _TYPES.items():
        if re.match(pattern, predicate):
            return claim_type
    changed = lexicon.CHANGES & {verb, sentence[sentence.past_adverbs(clause.verb + 1)].low}
    event = lexicon.is_past(verb) or verb in lexicon.MODALS - {"can", "can't", "cannot"}
    event = event and not predicate.startswith(("is ", "has "))
    return "trait" if changed or not (event or _PASSING.match(predicate)) else "note"


def _dated(references: Sequence[Reference]) -> str:
    due = any(reference.temporal_role is TemporalRole.deadline for reference in references)
    return "deadline" if due else "note"


def _is_scheduled(clause: _Clause, references: Sequence[Reference]) -> bool:
    """Whether it does no more than say when something is: "the launch is on 3 March"."""
    for reference in references:
        lead, found, _ = clause.predicate.partition(reference.surface)
        lead = re.sub(r"at \d[\d:]* ?(?:[ap]m )?", "", lead)
        if found and reference.temporal_role is TemporalRole.mention and len(lead.split()) <= 5:
            whole = re.search(r"(?:^|\b(?:is|be|now|on|in|at|to|for|from|until) )(?:the )?$", lead)
            return bool(
                whole and _SCHEDULED.match(lead) and not re.search(r"\b(?:on|to) \w+ ", lead)
            )
    return False


def _is_compound(sentence: Sentence, verb: int) -> bool:
    """Whether a second clause says a second thing, which would be lost with the first."""
    for place in range(verb + 1, len(sentence) - 2):
        word = sentence[place].low
        if word in (";", "-", "–", "—", "but", "because", "which"):
            return True
        after = sentence.past_adverbs(place + 1)
        # After ", and" a whole subject may come before the verb.
        reach = _LONGEST_SUBJECT if word == "and" and sentence[place - 1].text == "," else 2
        if word in ("and", ",", "so") and any(
            sentence.is_verb(p) or sentence[p].low in ("it", "they")
            for p in range(after, after + reach + 1)
        ):
            return True
    return False


def _topic(sentence: Sentence, clause: _Clause) -> str | None:
    if len(clause.subjects) != 1 or not sentence[clause.verb].is_word:
        return None
    if {word.low for word in sentence} & word_set(
        "not no never doesn't isn't also too sometimes often and or others another"
    ):
        return None
    predicate = re.sub(r"(?: now)?[.!]*$", "", clause.predicate)
    if clause.owned:
        single = _ONE_VALUED.fullmatch(clause.owned) and re.fullmatch(
            r"is \S+(?: \S+){0,2}", predicate
        )
        return clause.owned.replace("favorite", "favourite") if single else None
    return next((topic for topic, form in _TOPICS.items() if re.fullmatch(form, predicate)), None)
