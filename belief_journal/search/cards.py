"""Cards: what a search knows of a claim before the fold sees it. They only propose.

A card is bytes, because a read screens hundreds of them:

    place (start, seq) | state | since | end | id | word count | terms

It promises one thing: as known at any time from `since`, the claim is not needed from `end` on.
"""

from __future__ import annotations

from hashlib import blake2b

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass
from belief_journal.core.spans import DAWN, FOREVER, end_of, intersect, subtract
from belief_journal.core.stored import KEYED, Body, Head, unpack
from belief_journal.language.text import normalize, wording
from belief_journal.search.terms import words

Card = bytes

PLACE = slice(0, 13)
START = slice(0, 8)
SEQ = slice(8, 13)
STATE = 13
SINCE = slice(14, 22)
END = slice(22, 30)
ID = slice(30, 50)
LENGTH = 50
TERMS = 51

LIVE, RETRACTED, SUPERSEDED, EXPIRED, ECHO = b"hrsxe"
"""States. All but the first are cold: their postings are out of the way of a read of now."""

EVERYTHING = "*"


def sortable(instant: int) -> bytes:
    return (instant - DAWN).to_bytes(8, "big")


def instant_of(packed: bytes) -> int:
    return int.from_bytes(packed[:8], "big") + DAWN


def place_of(head: Head) -> bytes:
    """Orders claims by when they began, then by arrival."""
    return sortable(head.start) + head.seq.to_bytes(5, "big")


def id_of(card: Card) -> str:
    return card[ID].decode()


def subject_term(subject: str) -> str:
    return "@" + normalize(subject)


def slot_term(subject: str, claim_type: str) -> str:
    return f"~{claim_type[:3]}{normalize(subject)}"


def type_term(claim_type: str) -> str:
    return "=" + claim_type[:3]


def tag_term(tag: str) -> str:
    return "#" + normalize(tag)


def topic_term(topic: str) -> str:
    return "%" + normalize(topic)


def key_term(key: str | None) -> str:
    """The records of one key, or with None, of all keys."""
    return "$" + (key or "")


def wording_term(statement: str) -> str:
    return "!" + blake2b(wording(statement).encode(), digest_size=4).hexdigest()


def needle(term: str) -> bytes:
    """A term as it stands in a card."""
    return f"\t{term}\n".encode()


def has(card: Card, wanted: bytes) -> bool:
    return card.find(wanted, TERMS) >= 0


def terms_of(head: Head, body: Body) -> bytes:
    """The tail of a new claim's card: its word count and every term that finds it."""
    terms = words(body.statement)
    for subject in body.subjects:
        terms += [word for word in words(subject) if word not in terms]
    count = min(len(terms), 255)
    terms += (EVERYTHING, type_term(body.claim_type), wording_term(body.statement))
    for subject in body.subjects:
        terms += (subject_term(subject), slot_term(subject, body.claim_type))
    if not body.subjects:
        terms.append(slot_term("", body.claim_type))
    terms += map(tag_term, body.tags)
    if body.topic:
        terms.append(topic_term(body.topic))
    if head.origin == KEYED:
        terms += (key_term(None), key_term(unpack(body.detail)["key"]))
    return bytes((count,)) + needle("\n\t".join(terms))


def is_spent(card: Card, as_of: bytes, known_at: bytes) -> bool:
    """Whether the card alone shows that its claim is not needed. Takes `sortable` instants."""
    return card[END] <= as_of and card[SINCE] <= known_at


def listings(folded: FoldedClass) -> dict[str, tuple[int, int]]:
    """For each entry of a class, when its card ends and the state that it has from then."""
    nodes = {node.head.id: node for node in folded.members}
    found = {node.head.id: (DAWN, RETRACTED) for node in folded.nodes if node.retracted}
    for entry_id, node in nodes.items():
        end = end_of(folded.held(node))
        found[entry_id] = (end, SUPERSEDED if end < node.head.end else EXPIRED)
    for edge in folded.edges:
        if edge.kind == kinds.MERGE and edge.covers in nodes and edge.target in nodes:
            earlier, later = nodes[edge.covers], nodes[edge.target]
            rest = intersect(folded.held(earlier), [(later.head.start, FOREVER)])
            if rest and not subtract(rest, folded.held(later)):
                found[edge.covers] = (later.head.start, ECHO)
    return found
