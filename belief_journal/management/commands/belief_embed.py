from __future__ import annotations

from typing import Any

from django.core.management.base import CommandError

from belief_journal import providers
from belief_journal.embeddings import similar
from belief_journal.management.base import EachJournalCommand
from belief_journal.store.journal import Store
from belief_journal.store.snapshot import Snapshot


class Command(EachJournalCommand):
    help = "Embeds the claims that have no vector from the configured model. It can be run again."

    def handle(self, *_: Any, **options: Any) -> None:
        if providers.configured("EMBEDDER") is None:
            raise CommandError("There is no embedder. Set BELIEF_JOURNAL['EMBEDDER'] first.")
        for agent_id in self.agent_ids(options):
            store, progress = Store(agent_id), self.progress(agent_id)
            done = 0
            while done < (snapshot := Snapshot(store)).state.position:
                done = similar.catch_up(snapshot, done)
                progress(done, snapshot.state.position)
            if self.verbosity:
                self.stdout.write(f"{agent_id}: embedded through entry {done}")
