"""What is kept of an erased claim, so that an agent which repeats it is not believed."""

from __future__ import annotations

from django.utils.crypto import salted_hmac

from belief_journal.core.stored import Body
from belief_journal.core.turns import TAG_PREFIX
from belief_journal.language.text import normalize
from belief_journal.providers.local.matching import named_in
from belief_journal.store.journal import Store


def fingerprint(store: Store, statement: str, tag: str | None = None) -> str:
    """It is keyed with `SECRET_KEY`, so a copy of Redis is not enough to test a guess."""
    said = "\0".join([store.agent_id, tag or "", *sorted(named_in(statement))])
    return salted_hmac("belief_journal.erased", said, algorithm="sha256").hexdigest()[:8]


def fingerprints_of(store: Store, body: Body) -> list[str]:
    """One for unbound writers, and one for each reader tag, so that no other tag learns of it."""
    tags = [normalize(tag) for tag in body.tags if not tag.startswith(TAG_PREFIX)]
    return [fingerprint(store, body.statement, tag) for tag in (None, *tags)]
