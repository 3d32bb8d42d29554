"""Search documents: what a search knows of a claim before the fold sees it. They only propose.

A document is bytes, because a read screens hundreds of them:

    sort key (start, seq) | state | since | end | id | word count | terms | when it was said

The last is there only for a claim that began at another time.

It promises one thing: as known at any time from `since`, the claim is not needed from `end` on.
"""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import blake2b
from importlib.metadata import version

from belief_journal.core import filters, kinds
from belief_journal.core.aliases import link_of
from belief_journal.core.classes import FoldedClass
from belief_journal.core.spans import DAWN, FOREVER, end_of, intersect, subtract
from belief_journal.core.stored import KEYED, Body, Header, unpack
from belief_journal.language.text import normalize, wording
from belief_journal.search import themes
from belief_journal.search.terms import words

Document = bytes

SORT_KEY = slice(0, 13)
START = slice(0, 8)
SEQ = slice(8, 13)
STATE = 13
SINCE = slice(14, 22)
END = slice(22, 30)
ID = slice(30, 50)
LENGTH = 50
TERMS = 51

LIVE, RETRACTED, SUPERSEDED, EXPIRED, ECHO = b"hrsxe"
"""States. All but the first are in a term's cold posting list, which a read of now skips."""

TERMS_VERSION = f"4, PyStemmer {version('PyStemmer')}"
"""Raise the number in a release that changes any claim's terms. Journals then make theirs again."""

EVERYTHING = "*"
ANY_LINK = "|"
CALLERS_LINK = b"\t||\n"
"""Marks a claim that `Journal.alias` wrote."""

PERIOD_BITS = (36, 41, 46)
"""Periods of 2 ** bits microseconds: about 19 hours, 25 days and 2 years."""
_LAST_SAID = 2**52 - 1
_ORIGIN_TERMS = re.compile(rb"\t[&^>?<].*\n|<-?\d*\Z")


def sortable(instant: int) -> bytes:
    return (instant - DAWN).to_bytes(8, "big")


def instant_of(packed: bytes) -> int:
    return int.from_bytes(packed[:8], "big") + DAWN


def sort_key_of(header: Header) -> bytes:
    """Orders claims by when they began, then by arrival."""
    return sortable(header.start) + header.seq.to_bytes(5, "big")


def id_of(document: Document) -> str:
    return document[ID].decode()


def subject_term(subject: str) -> str:
    return "@" + normalize(subject)


def slot_term(subject: str, claim_type: str) -> str:
    return f"~{claim_type[:3]}{normalize(subject)}"


def type_term(claim_type: str) -> str:
    return "=" + claim_type[:3]


def hint_term(word: str) -> str:
    """A word that finds a claim although its statement lacks it."""
    return "+" + word


def theme_term(name: str) -> str:
    return hint_term(words(name)[0])


def link_term(name: str) -> str:
    """Finds the links of a name. It is the name's first word, so that a query's words can too."""
    return ANY_LINK + next(iter(words(name)), _short_hash(normalize(name)))


def speaker_term(speaker: str) -> str:
    return ">" + _short_hash(normalize(speaker))


def metadata_term(pair: str) -> str:
    return "?" + _short_hash(pair)


def period_terms(since: int | None, until: int | None) -> list[str]:
    """Terms that find every claim said in a period, and few others.

    The first is a stretch of the list of all claims. The rest are for claims that began at another
    time than they were said, which `_said_apart` files under the periods that they were said in.
    """
    low, high = _clamped(since or 0), _clamped(_LAST_SAID if until is None else until)
    terms = [f"{EVERYTHING}{low or ''}:{'' if high == _LAST_SAID else high}"]
    low -= low % 2 ** PERIOD_BITS[0]
    while low <= high:
        whole = (b for b in PERIOD_BITS if low % 2**b == 0 and low + 2**b - 1 <= high)
        bits = max(whole, default=PERIOD_BITS[0])
        terms.append(f"<{bits}:{low >> bits}")
        low += 2**bits
    return terms


def _said_apart(header: Header, body: Body) -> bytes:
    """The periods in which a claim was said, and then the instant, unless that is its start."""
    if not header.given or header.start == body.captured:
        return b""
    if body.captured is None and not header.recorded:
        return b"<"  # Only filing.lua knows the time yet, and completes this.
    at = filters.said_at(header, body)
    periods = [needle(f"<{bits}:{_clamped(at) >> bits}") for bits in PERIOD_BITS]
    return b"".join(periods) + b"<%d" % at


def _clamped(instant: int) -> int:
    return min(max(instant, 0), _LAST_SAID)


def said_at(document: Document) -> int:
    if document.endswith(b"\n"):
        return instant_of(document)
    return int(document[document.rindex(b"<") + 1 :])


def tag_term(tag: str) -> str:
    return "#" + normalize(tag)


def tags_of(document: Document) -> list[str]:
    return [term.partition(b"\n")[0].decode() for term in document[TERMS:].split(b"\t#")[1:]]


def topic_terms(subjects: Sequence[str], claim_type: str, topic: str | None) -> list[str]:
    """A topic within all of a claim's slots together, and then within each alone."""
    if not topic:
        return []
    slots = sorted({slot_term(subject, claim_type) for subject in subjects or [""]})
    scopes = dict.fromkeys(["\n".join(slots), *slots])
    return ["%" + _short_hash(f"{normalize(topic)}\n{scope}") for scope in scopes]


def key_term(key: str | None) -> str:
    """The records of one key, or with None, of all keys."""
    return "$" + (key or "")


def wording_term(statement: str) -> str:
    return "!" + blake2b(wording(statement).encode(), digest_size=4).hexdigest()


def origin_terms(turn_id: str | None, conversation_id: str | None) -> list[str]:
    """The terms of the turn and of the conversation that a claim was said in."""
    named = (("^", turn_id), ("&", conversation_id))
    return [mark + _short_hash(name) for mark, name in named if name is not None]


def _short_hash(text: str) -> str:
    return b64encode(blake2b(text.encode(), digest_size=6).digest()).decode()


def needle(term: str) -> bytes:
    """A term as it stands in a document."""
    return f"\t{term}\n".encode()


def has(document: Document, wanted: bytes) -> bool:
    return document.find(wanted, TERMS) >= 0


def terms_of(header: Header, body: Body) -> bytes:
    """The tail of a new claim's document: its word count and every term that finds it."""
    terms = words(body.statement)
    for subject in body.subjects:
        terms += [word for word in words(subject) if word not in terms]
    count = min(len(terms), 255)
    terms += _hint_terms(body, terms)
    terms += dict.fromkeys(map(metadata_term, filters.pairs_of(body)))
    if body.speaker:
        terms.append(speaker_term(body.speaker))
    if link := link_of(body):
        terms += dict.fromkeys([ANY_LINK, link_term(link.first), link_term(link.second)])
        terms += [] if link.said else [ANY_LINK * 2]
    terms += origin_terms(body.turn_id, body.conversation_id)
    terms += (EVERYTHING, type_term(body.claim_type), wording_term(body.statement))
    for subject in body.subjects:
        terms += (subject_term(subject), slot_term(subject, body.claim_type))
    if not body.subjects:
        terms.append(slot_term("", body.claim_type))
    terms += map(tag_term, body.tags)
    terms += topic_terms(body.subjects, body.claim_type, body.topic)
    if header.origin == KEYED:
        terms += (key_term(None), key_term(unpack(body.detail)["key"]))
    return bytes((count,)) + needle("\n\t".join(terms)) + _said_apart(header, body)


def _hint_terms(body: Body, own: Sequence[str]) -> list[str]:
    given = [body.topic or "", *unpack(body.detail).get("search_words", ())]
    hints = [word for word in words(" ".join(given)) if word not in own]
    shown = themes.of_statement(body.statement, [*own, *hints])
    return list(dict.fromkeys([*map(hint_term, hints), *map(theme_term, shown)]))


def is_found_alike(document: Document, terms: bytes) -> bool:
    """Whether any search without filters that finds the document also finds these terms."""
    return _ORIGIN_TERMS.sub(b"", document[LENGTH:]) == _ORIGIN_TERMS.sub(b"", terms)


def is_spent(document: Document, as_of: bytes, known_at: bytes) -> bool:
    """Whether the document alone shows that its claim is not needed. Takes `sortable` instants."""
    return document[END] <= as_of and document[SINCE] <= known_at


def listings(folded: FoldedClass) -> dict[str, tuple[int, int]]:
    """For each entry of a class, when its document ends and the state that it has from then."""
    nodes = {node.header.id: node for node in folded.members}
    found = {node.header.id: (DAWN, RETRACTED) for node in folded.nodes if node.retracted}
    for entry_id, node in nodes.items():
        end = end_of(folded.held(node))
        found[entry_id] = (end, SUPERSEDED if end < node.header.end else EXPIRED)
    for edge in folded.edges:
        if edge.kind == kinds.MERGE and edge.covers in nodes and edge.target in nodes:
            earlier, later = nodes[edge.covers], nodes[edge.target]
            rest = intersect(folded.held(earlier), [(later.header.start, FOREVER)])
            if rest and not subtract(rest, folded.held(later)):
                found[edge.covers] = (later.header.start, ECHO)
    return found
