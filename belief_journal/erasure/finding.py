"""Reads a whole journal for one person. It changes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from belief_journal.core import kinds
from belief_journal.core.classes import Node
from belief_journal.core.fold import Fold
from belief_journal.core.gate import Gate, admits, can_see
from belief_journal.core.stored import MISRECORDED, Body, Header
from belief_journal.core.turns import FORGET
from belief_journal.erasure import turns
from belief_journal.erasure.person import NAMING_WORDS, Fate, Person
from belief_journal.erasure.redaction import Redaction
from belief_journal.erasure.related import restatements
from belief_journal.reading.aliases import names_of
from belief_journal.search import documents
from belief_journal.store.journal import Store
from belief_journal.store.search import every
from belief_journal.store.snapshot import Snapshot

_PAGE = 1000


class PersonPreview(msgspec.Struct, frozen=True, kw_only=True):
    """What erasing a person would do. The groups hold entry ids, in the journal's order."""

    names: tuple[str, ...]
    """Those that were given, and those that the journal knows to be the same person's."""
    erased: tuple[str, ...]
    """Claims about them or naming them."""
    shared: tuple[str, ...]
    """Those of the erased claims that are also someone else's."""
    said: tuple[str, ...]
    """What they only said about something else. It stays, without their name, words or turn id."""
    mentions: tuple[str, ...]
    """Other entries, which lose the name."""
    waiting: tuple[str, ...]
    """Turns that wait for the worker. What they say of others is kept."""
    spellings: tuple[str, ...]
    """Other names in the journal that may be theirs. None is erased unless it is given."""
    in_agent_id: bool
    """The journal's own id names them, which no erasure can change."""
    matched: bool


class Findings:
    """What is to be erased and redacted, among the entries that have been read."""

    def __init__(self, store: Store, gate: Gate, person: Person) -> None:
        self.store, self.gate, self.person = store, gate, person
        self.position = 0
        self.erased: dict[str, Header] = {}
        self.shared: set[str] = set()
        self.redactions: dict[str, Redaction] = {}

    def read_log(self, after: int = 0, texts: dict[str, str] | None = None) -> Findings:
        """`texts` is filled with each entry's words, for finding other spellings."""
        state = Snapshot(self.store).state
        self.position = state.position
        for start in range(max(after, state.erased_through), state.position, _PAGE):
            snapshot = Snapshot(self.store, state.position)
            self.read(snapshot, snapshot.log(start, _PAGE), texts)
        snapshot = Snapshot(self.store)
        claims = [i for i, header in self.erased.items() if header.kind == kinds.ASSERT]
        for entry_id in restatements(snapshot, self.gate, claims):
            self.erased[entry_id] = snapshot.headers(entry_id)[0]
        # An erased claim takes its annotations with it, but for the record of an erasure.
        snapshot.load(self.redactions)
        for entry_id in list(self.redactions):
            for header in snapshot.headers(entry_id)[:1]:
                goes = header.kind != kinds.ERASE and not self.erased.keys().isdisjoint(
                    header.under
                )
                if goes or entry_id in self.erased:
                    del self.redactions[entry_id]
        return self

    def read(
        self, snapshot: Snapshot, headers: Sequence[Header], texts: dict[str, str] | None = None
    ) -> None:
        headers = [h for h in headers if h.kind not in (kinds.RECONCILED, kinds.REQUEUE)]
        needed = (i for h in headers for i in (h.id, *(h.under if self.gate else ())))
        snapshot.load_bodies(needed)
        for header in headers:
            body = snapshot.body(header.id)
            if body is None or not can_see(self.gate, snapshot, header):
                continue
            fate = self.person.fate(header, body)
            if isinstance(fate, Redaction):
                self.redactions[header.id] = fate
            elif fate is Fate.erased:
                self.erased[header.id] = header
                if header.kind == kinds.ASSERT and self.person.shares(body):
                    self.shared.add(header.id)
            if texts is not None:
                labels = (name.title() for name in (*body.subjects, body.speaker, body.by) if name)
                texts[header.id] = "\n".join([body.statement, body.reason or "", *labels])


def identify(store: Store, gate: Gate, names: Sequence[str]) -> Person:
    """The person with these names, and with those that the journal knows to be theirs too."""
    person, snapshot = Person(names), Snapshot(store)
    waiting = turns.foreseen(store, gate, lambda _, body: person.may_be_in(body))
    naming = [*_naming_claims(snapshot, gate), *waiting]
    while True:
        given = (label for body in naming for label in person.labels_given(body))
        linked = (other for name in person.names.given for other in names_of(snapshot, gate, name))
        wider = person.also([*given, *linked])
        if (wider.roles, len(wider.names.given)) == (person.roles, len(person.names.given)):
            return person
        person = wider


def preview(store: Store, gate: Gate, names: Sequence[str]) -> PersonPreview:
    texts: dict[str, str] = {}
    person = identify(store, gate, names)
    found = Findings(store, gate, person).read_log(texts=texts)
    going = sorted(found.erased.values(), key=lambda header: header.seq)
    theirs = [texts.pop(header.id, "") for header in going]
    return PersonPreview(
        names=(*person.names.given, *sorted(filter(None, person.roles))),
        erased=_ids(header for header in going if header.kind != kinds.TURN),
        shared=_ids(header for header in going if header.id in found.shared),
        said=tuple(i for i, cuts in found.redactions.items() if cuts.unsaid),
        mentions=tuple(i for i, cuts in found.redactions.items() if not cuts.unsaid),
        waiting=_ids(header for header in going if header.kind == kinds.TURN),
        spellings=tuple(person.names.spellings(theirs, texts.values())),
        in_agent_id=person.names.in_label(store.agent_id),
        matched=bool(going or found.redactions),
    )


def _ids(headers: Iterable[Header]) -> tuple[str, ...]:
    return tuple(header.id for header in headers)


def _naming_claims(snapshot: Snapshot, gate: Gate) -> Iterator[Body]:
    ids = [documents.id_of(document) for document in every(snapshot, {"w": NAMING_WORDS})]
    snapshot.load(ids)
    for node in filter(None, map(Fold(snapshot).node, ids)):
        body = snapshot.body(node.header.id)
        if body and admits(gate, body) and not _was_never_true(snapshot, node):
            yield body


def _was_never_true(snapshot: Snapshot, node: Node) -> bool:
    """A user who asks to have their name forgotten still has it."""
    own = node.header.id
    forgotten = any(header.rule == FORGET for header in snapshot.headers(own))
    corrected = any(edge.rule == MISRECORDED and edge.target == own for edge in node.edges)
    return corrected or (node.retracted and not forgotten)
