"""The methods of `Journal` that say that two names are one subject's."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.core.aliases import Link
from belief_journal.core.entries import Entry
from belief_journal.core.gate import audience
from belief_journal.core.stored import pack
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.journal.base import JournalBase, async_version
from belief_journal.language.text import normalize
from belief_journal.reading import aliases
from belief_journal.search.documents import link_term
from belief_journal.store.snapshot import Snapshot
from belief_journal.writing.claims import claim_item, tags_given


class Aliasing(JournalBase):
    def alias(
        self,
        name: str,
        other: str,
        *,
        tags: Sequence[str] | None = None,
        by: str | None = None,
        idempotency_key: str | None = None,
    ) -> Entry:
        """Makes two names one subject for sheets, reconciliation and erasure.

        `undo` of the entry that it returns parts them again. A repeat returns the same entry.
        """
        given = {"name": name, "other": other}
        first, second = (fields.text(f, n, fields.MAX_NAME).strip() for f, n in given.items())
        if len(names := {normalize(first), normalize(second)}) == 1:
            raise InvalidEntry("other", "is the same name. Case and spacing never matter.")
        readers, snapshot = audience(tags_given(self.tags, tags)), Snapshot(self._store)
        visible = aliases.for_reader(self._gate)
        for header, link, body in aliases.holding(snapshot, [link_term(first)], visible):
            if not link.said and {*link.names} == names and audience(body.tags) == readers:
                return snapshot.entries([header])[0]
        claim = {"statement": f"{first} is also called {second}.", "subjects": [first, second]}
        write = self._write(idempotency_key, "alias", first, second, tags, by)
        item = claim_item(
            next(write.ids()),
            claim | {"tags": tags, "by": by},
            now=self._store.now(),
            writer=self._gate,
            detail=pack({"alias": Link(first, second, said=False)}),
        )
        return write.append([item])[0]

    def aliases(self, name: str) -> tuple[str, ...]:
        """The other names of a subject, in lower case."""
        return aliases.names_of(Snapshot(self._store), self._gate, fields.plain("name", name))[1:]

    aalias = async_version(alias)
    aaliases = async_version(aliases)
