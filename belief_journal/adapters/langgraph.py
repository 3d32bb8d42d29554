"""LangGraph's long-term store: each namespace is a journal, and each item a keyed belief."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from hashlib import blake2b
from itertools import islice
from string import ascii_lowercase
from typing import Any

from asgiref.sync import sync_to_async
from langgraph.store.base import (
    BaseStore,
    GetOp,
    InvalidNamespaceError,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from belief_journal import installation
from belief_journal.beliefs import Belief, Record, SupersedeMatching
from belief_journal.core.entries import Entry
from belief_journal.core.spans import to_datetime
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal import Journal
from belief_journal.language.text import normalize
from belief_journal.search.terms import words

Namespace = tuple[str, ...]

_LONGEST_PLAIN_KEY = 200
_MOST_RANKED = 1000
_MOMENT = timedelta(milliseconds=1)


class JournalStore(BaseStore):
    """The namespace `("users", "42")` is the journal `"<name>.users.42"`."""

    def __init__(self, name: str = "langgraph", *, by: str = "langgraph") -> None:
        self.name, self.by = fields.plain("name", name), by
        if "." in name:
            raise InvalidEntry("name", "must not hold a period, which begins the namespace.")

    def journal(self, namespace: Namespace) -> Journal:
        """A namespace's journal, for its audit and erasure."""
        return Journal(self._agent_id(namespace))

    def history(self, namespace: Namespace, key: str) -> list[Record]:
        """Every value that an item has had, oldest first. A deletion's value is None."""
        return self.journal(namespace).beliefs.history(_belief_key(key))

    def erase(self, namespace: Namespace, key: str) -> None:
        """Deletes an item together with its history."""
        self.journal(namespace).erase_key(_belief_key(key), by=self.by)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, no read sees a write of the same batch."""
        asked = list(ops)
        puts = {(op.namespace, op.key): op for op in asked if isinstance(op, PutOp)}
        results = [None if isinstance(op, PutOp) else self._read(op) for op in asked]
        for put in puts.values() if len(puts) > 1 else ():
            self.journal(put.namespace)
            fields.json_value("value", put.value and dict(put.value), put.key)
        for put in puts.values():
            self._write(put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await sync_to_async(self.batch, thread_sensitive=False)(list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            held = self.journal(op.namespace).beliefs.belief(_belief_key(op.key), decay=None)
            return next(_items(op.namespace, [record.entry for record in _live(held)[-1:]]), None)
        if isinstance(op, SearchOp):
            return list(islice(self._search(op), op.offset, op.offset + op.limit))
        if isinstance(op, ListNamespacesOp):
            prefixes = [c.path for c in op.match_conditions or () if c.match_type == "prefix"]
            path = (*(prefixes[0] if prefixes else ()), "*")
            names = InMemoryStore()
            names.batch(PutOp(name, "", {}) for name in self._under(path[: path.index("*")]))
            return names.batch([op])[0]
        raise ValueError(f"Unknown operation type: {type(op)}")

    def _write(self, op: PutOp) -> None:
        beliefs, key = self.journal(op.namespace).beliefs, _belief_key(op.key)
        live = _live(beliefs.belief(key, decay=None))
        old = next(_items(op.namespace, [record.entry for record in live[-1:]]), None)
        about: dict[str, Any] = {} if key == op.key else {"key": op.key}
        times: dict[str, Any] = {}
        if op.value is None:
            if old is None:
                return
            # A retraction would revive the earlier value, so an empty version ends it instead.
            now = max(to_datetime(installation.now()), live[-1].valid_from)
            times = {"captured_at": now, "valid_to": now + _MOMENT}
        elif old:
            about["created_at"] = old.created_at.isoformat()
        if op.index is False:
            about["index"] = False
        beliefs.upsert(
            key,
            None if op.value is None else dict(op.value),
            resolves=[record.id for record in live] if len(live) > 1 else None,
            policy=SupersedeMatching(),
            metadata=about,
            by=self.by,
            **times,
        )

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        """The matches for the query, best first, and then the rest in the order they were put."""
        namespaces = list(self._under(op.namespace_prefix))
        seen = set()
        if op.query and op.query.strip():
            asked = set(words(op.query))
            matches = heapq.merge(
                *(self._ranked(namespace, op) for namespace in namespaces),
                # Each journal ranks its own, so words in common decide between journals.
                key=lambda item: -len(asked.intersection(words(f"{item.key} {item.value}"))),
            )
            for rank, item in enumerate(matches, 1):
                item.score = 1 / rank
                seen.add((item.namespace, item.key))
                yield item
        if len(namespaces) > 1:
            namespaces.sort(key=lambda name: self.journal(name).entries(limit=1)[0].recorded_at)
        for namespace in namespaces:
            held = self.journal(namespace).beliefs.current(decay=None).values()
            items = _items(namespace, [_live(belief)[-1].entry for belief in held])
            for item in _filtered(sorted(items, key=lambda item: item.created_at), op):
                if (namespace, item.key) not in seen:
                    yield item

    def _ranked(self, namespace: Namespace, op: SearchOp) -> list[SearchItem]:
        journal = self.journal(namespace)
        limit = _MOST_RANKED if op.filter else min(2 * (op.offset + op.limit), _MOST_RANKED)
        ids = [claim.entry_id for claim in journal.sheet(op.query, limit=limit, decay=None).claims]
        found = journal.get_many(ids)
        entries = [found[i] for i in ids if i in found and found[i].metadata.get("index", True)]
        return _filtered(list(_items(namespace, entries)), op)

    def _agent_id(self, namespace: Namespace) -> str:
        if not all(isinstance(label, str) and label and "." not in label for label in namespace):
            raise InvalidNamespaceError(f"Labels must be text with no period: {namespace!r}.")
        return fields.plain("namespace", ".".join([self.name, *namespace]))

    def _under(self, prefix: Namespace) -> Iterator[Namespace]:
        own = self._agent_id(prefix)
        if prefix and installation.has_entries(own):
            yield tuple(prefix)
        for agent_id in installation.agent_ids(own + "."):
            yield tuple(agent_id.split(".")[1:])


def _belief_key(key: str) -> str:
    """A belief's key ignores case and spacing, so any other key gets a hash that tells it apart."""
    plain = normalize(key)[:_LONGEST_PLAIN_KEY]
    if key == plain and key[:1].isalnum() and "~" not in key:
        return key
    # In letters, since a run of digits may look like a card's number.
    digest = blake2b(key.encode(errors="surrogatepass"), digest_size=16).digest()
    return f"{plain}~{''.join(ascii_lowercase[byte % 26] for byte in digest)}"


def _live(belief: Belief) -> list[Record]:
    """Oldest first. There are several only after a person has undone a replacement."""
    if belief.contradiction:
        return list(belief.contradiction.holds)
    return [belief.record] if belief.record else []


def _items(namespace: Namespace, entries: Iterable[Entry]) -> Iterator[SearchItem]:
    for entry in entries:
        if isinstance(value := entry.detail.get("value"), Mapping):
            created = entry.metadata.get("created_at")
            yield SearchItem(
                namespace,
                entry.metadata.get("key", entry.detail["key"]),
                dict(value),
                datetime.fromisoformat(created) if created else entry.recorded_at,
                entry.recorded_at,
            )


def _filtered(items: list[SearchItem], op: SearchOp) -> list[SearchItem]:
    """LangGraph's own store applies the filter, so that its operators mean the same here."""
    if not op.filter:
        return items
    scratch = InMemoryStore()
    scratch.batch(PutOp(("items",), item.key, item.value) for item in items)
    kept = {item.key for item in scratch.search((), filter=op.filter, limit=len(items))}
    return [item for item in items if item.key in kept]
