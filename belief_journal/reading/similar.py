"""Search by meaning, where there is an embedder."""

from __future__ import annotations

import math
import zlib
from array import array
from collections.abc import Sequence

from belief_journal import providers
from belief_journal.core import cards
from belief_journal.core.stored import Head
from belief_journal.store import vectors
from belief_journal.store.snapshot import Snapshot


def index(snapshot: Snapshot, claims: Sequence[Head]) -> None:
    """Embeds claims. The worker calls it for each batch, before it shortlists for any of them."""
    embedder = providers.configured("EMBEDDER")
    texts = {cards.place_of(h): body.statement for h in claims if (body := snapshot.body(h.id))}
    if embedder and texts:
        packed = [_pack(embedder.name, vector) for vector in embedder.embed(list(texts.values()))]
        vectors.save(snapshot.store, dict(zip(texts, packed, strict=True)))


def nearest(
    snapshot: Snapshot, text: str, count: int, newest: int | None = None
) -> dict[bytes, float]:
    """The places of the closest claims up to seq `newest`, live or not, with their closeness."""
    embedder = providers.configured("EMBEDDER")
    query = _pack(embedder.name, embedder.embed([text])[0])
    wanted = array("b", query[4:])
    scored = [
        (sum(a * b for a, b in zip(wanted, array("b", packed[4:]), strict=True)) / 127**2, place)
        for place, packed in vectors.load(snapshot.store).items()
        if packed[:4] == query[:4]
        if newest is None or int.from_bytes(place[cards.SEQ], "big") <= newest
    ]
    return {place: score for score, place in sorted(scored, reverse=True)[:count] if score > 0}


def _pack(model: str, vector: Sequence[float]) -> bytes:
    scale = 127 / (math.hypot(*vector) or 1)
    tag = zlib.crc32(model.encode()).to_bytes(4, "big")
    return tag + array("b", [round(value * scale) for value in vector]).tobytes()
