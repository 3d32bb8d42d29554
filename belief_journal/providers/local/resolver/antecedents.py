"""Resolves third-person pronouns and "the report" against what was said before."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from belief_journal.core.turns import ReferenceKind
from belief_journal.language import lexicon
from belief_journal.language.lexicon import DETERMINERS, PREPOSITIONS, word_set
from belief_journal.language.text import normalize
from belief_journal.language.words import Sentence
from belief_journal.providers.local.resolver.mentions import Mention, Said, noun_phrase_end
from belief_journal.providers.local.resolver.participants import goes_by
from belief_journal.providers.local.resolver.rewrite import Rewrite, in_place_of

_PRONOUN, _DEFINITE = ReferenceKind.pronoun, ReferenceKind.definite_reference
_GENDERS = {"she": "she", "her": "she", "hers": "she", "he": "he", "him": "he", "his": "he"}
_THEY = word_set("they them their")
_RECALLING = word_set("discussed mentioned talked said spoke told described suggested")
_TOO_GENERAL = word_set(
    "day days time way thing things one world end rest lot bit kind year week month morning night"
)
_MOST_CANDIDATES = 5


def resolve_antecedents(rewrite: Rewrite, current: Said, earlier: Sequence[Said]) -> None:
    """`earlier` holds the window's sentences and then the turn's own, oldest first."""
    settled: dict[str, str | None] = {}
    for index, word in enumerate(rewrite.sentence):
        family = _GENDERS.get(word.low) or ("they" if word.low in _THEY else word.low)
        if word.quoted or family in settled or word.text == "IT":
            continue
        if word.low in _GENDERS:
            settled[family] = _person(rewrite, index, current, earlier, set(settled.values()))
        elif family in ("it", "they") or (index == 0 and family in ("this", "that")):
            settled[family] = None
            _thing(rewrite, index, current, earlier)
        elif word.low == "the" and earlier:
            _definite(rewrite, index, earlier)


def _distinct(names: Iterable[str]) -> list[str]:
    """Without repeats, and without "Dana" where there is a "Dana Scully"."""
    found = {normalize(name): name for name in names}
    fuller = {key.split()[0] for key in found if " " in key}
    return [name for key, name in found.items() if key not in fuller]


def _is_taking_part(name: str, said: Said) -> bool:
    """Nobody is "she" to their face."""
    return goes_by(said.speaker, name) or goes_by(said.listener, name)


def _person(
    rewrite: Rewrite, index: int, current: Said, earlier: Sequence[Said], taken: set[str | None]
) -> str | None:
    word, sentence = rewrite.sentence[index], rewrite.sentence
    span, following = (word.start, word.end), sentence.text[word.end : word.end + 40]
    nearby = [m for m in current.mentions if m.stop <= index]
    is_object = word.low in ("him", "her") and not in_place_of(word.low, "", following)
    if is_object:  # In "Tom likes her", she is not Tom.
        taken = taken | {m.name for m in nearby if m.first == 0}

    def fitting(mentions: Iterable[Mention]) -> list[str]:
        return _distinct(
            m.name
            for m in mentions
            if m.person and m.gender in (None, _GENDERS[word.low]) and m.name not in taken
            if not _is_taking_part(m.name, current)
        )

    here = fitting(nearby)
    latest = here or next(filter(None, (fitting(said.mentions) for said in reversed(earlier))), [])
    if len(latest) > 1:
        rewrite.ask(_PRONOUN, span, f"Who is {word.text!r}", latest[-_MOST_CANDIDATES:])
        return None
    if not latest:
        rewrite.refer(_PRONOUN, span)
        return None
    everyone = fitting([*(m for said in earlier for m in said.mentions), *nearby])
    name, assumption = latest[0], None
    if len(everyone) > 1:
        assumption = f"assumed {word.text!r} refers to the most recently mentioned person, {name}"
    rewrite.refer(_PRONOUN, span, name, assumption)
    if not here:
        rewrite.replace(*span, in_place_of(word.low, name, following))
    return name


def _thing(rewrite: Rewrite, index: int, current: Said, earlier: Sequence[Said]) -> None:
    """Only what the last sentence was about is a safe enough meaning for "it" or "they"."""
    sentence = rewrite.sentence
    word = sentence[index]
    points = word.low in ("this", "that")
    if points and not (word.clitic or sentence.is_verb(sentence.past_adverbs(index + 1))):
        return
    named_here = any(m.stop <= index for m in current.mentions) or index > 6
    if named_here or (word.low == "it" and _is_dummy(sentence, index)):
        return
    loose = points or (word.low == "it" and sentence[index - 1].low in PREPOSITIONS)
    name = None if loose or not earlier else _topic(earlier[-1], plural=word.low in _THEY)
    span = (word.start, word.end)
    assumption = f"assumed {word.text!r} refers to what was last spoken of, {name}"
    rewrite.refer(_PRONOUN, span, name, assumption)
    if name:
        verb = {"re": " are", "ve": " have", "ll": " will", "d": " would"}.get(word.clitic)
        end = word.full_end if verb else word.end
        rewrite.replace(word.start, end, in_place_of(word.low, name, "") + (verb or ""))


def _topic(said: Said, *, plural: bool) -> str | None:
    sentence = said.sentence
    mentions = [m for m in said.mentions if not _is_taking_part(m.name, said)]
    if not mentions:
        return None
    first = mentions[0]
    if plural and sentence[first.stop].low == "and" and first.person:
        partner = next((m for m in mentions if m.first == first.stop + 1 and m.person), None)
        if partner:
            return f"{first.name} and {partner.name}"
    is_plural = bool(re.search(r"[^su]s$", first.head or ""))
    asked_about = sentence[0].low in ("when", "where", "how", "what") and first.first <= 2
    alone = all(m.first < first.stop for m in mentions) or sentence[first.stop].low == "is"
    if (first.first == 0 or asked_about) and (alone or first.head) and is_plural == plural:
        return None if first.person or first.head in _TOO_GENERAL else first.name
    return None


def _is_dummy(sentence: Sentence, index: int) -> bool:
    """The "it" of "it's nice to swim" and "it is raining" stands for nothing."""
    ahead = [sentence[at].low for at in range(index + 1, index + 7)]
    is_said = sentence[index].clitic == "s" or ahead[0] in word_set(
        "is was seems looks feels takes"
    )
    weather = word_set("raining snowing rains snows rained snowed sunny")
    completed = word_set("to that how when if like while ages") & set(ahead[1:])
    gerund = any(word.endswith("ing") and word not in lexicon.PRAISE for word in ahead[2:4])
    idiom = ahead[0] in ("up", "easy", "all")
    return bool(idiom or weather.intersection(ahead[:2]) or (is_said and (completed or gerund)))


def _definite(rewrite: Rewrite, index: int, earlier: Sequence[Said]) -> None:
    sentence = rewrite.sentence
    stop = noun_phrase_end(sentence, index + 1)
    head, span = sentence[stop - 1], (sentence[index].start, sentence[stop - 1].end)
    if stop == index + 1 or head.low in _TOO_GENERAL or head.text.istitle():
        return
    recalled = any(sentence[at].low in _RECALLING for at in range(stop + 1, stop + 4))
    bare = stop == index + 2 and sentence[stop].low not in ("of", "that", "which", "who", "i", "we")
    if not (recalled or bare) or head.low in DETERMINERS | lexicon.PRAISE:
        return
    known = _distinct(m.name for said in earlier for m in said.mentions if m.head == head.low)
    fuller = [name for name in known if normalize(name) != f"the {head.low}"]
    # "The status report" is no rival to "the Q3 status report".
    wording = {name: set(normalize(name).split()) - {"the"} for name in fuller}
    fuller = [
        name for name in fuller if not any(wording[name] < other for other in wording.values())
    ]
    if len(fuller) > 1:
        rewrite.ask(_DEFINITE, span, f"Which {head.low} is meant", fuller[-_MOST_CANDIDATES:])
    elif fuller:
        assumption = f"assumed 'the {head.low}' is the one mentioned before, {fuller[0]}"
        rewrite.refer(
            _DEFINITE, span, fuller[0], None if fuller[0].startswith("the ") else assumption
        )
        rewrite.replace(*span, fuller[0])
    elif recalled and not known:
        rewrite.refer(_DEFINITE, span)
