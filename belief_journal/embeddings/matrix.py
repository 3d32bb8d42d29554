"""This process's copy of journals' vectors. It needs numpy, so it is imported on first use.

A copy only proposes sort keys. An erased claim has no document, so a stale copy cannot serve it.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
from cachetools import TTLCache
from django.dispatch import receiver
from numpy.typing import NDArray

from belief_journal import caches, conf, signals
from belief_journal.search.documents import SEQ
from belief_journal.store import vectors
from belief_journal.store.journal import Store

TAG_SIZE = 8
_MOST_BYTES = 256 * 2**20
_MOST_JOURNALS = 1024


def tag_of(model: str) -> bytes:
    return blake2b(model.encode(), digest_size=TAG_SIZE).digest()


def pack(tag: bytes, vector: Sequence[float]) -> bytes:
    """The model's tag, then a byte a dimension. Only the direction is kept."""
    values = np.asarray(vector, dtype=np.float64)
    if values.ndim != 1 or not values.size or not np.isfinite(values).all():
        raise ValueError("An embedder must give one list of finite numbers for each text.")
    return tag + np.rint(values * (127 / (np.abs(values).max() or 1))).astype(np.int8).tobytes()


def _unit_rows(packed: Sequence[bytes]) -> NDArray[np.float32]:
    table = np.frombuffer(b"".join(packed), dtype=np.int8).reshape(len(packed), -1)
    rows = table[:, TAG_SIZE:].astype(np.float32)
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
    return rows


def cosines(packed: bytes, others: Sequence[bytes]) -> list[float]:
    return [float(cosine) for cosine in (_unit_rows(others) @ _unit_rows([packed])[0]).round(5)]


class Matrix:
    """One journal's vectors from one model, a row each."""

    def __init__(self, tag: bytes, size: int) -> None:
        self._tag, self._size = tag, size
        self._lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self._version = vectors.Version()
        self._seen: set[bytes] = set()
        """The sort keys of every model's vectors. Having more than Redis shows an erasure."""
        self._own: set[bytes] = set()
        self._sort_keys: list[bytes] = []
        self._rows = np.empty((0, self._size - TAG_SIZE), dtype=np.float32)
        self._seqs = np.empty(0, dtype=np.int64)

    @property
    def nbytes(self) -> int:
        return self._rows.nbytes

    def refresh(self, store: Store) -> None:
        """One round trip, unless something was erased or the copy is far behind."""
        with self._lock:
            changes = vectors.since(store, self._version)
            self._add(changes.saved or {})
            if changes.saved is None or len(self._seen) != changes.total:
                self._clear()
                for page in vectors.pages(store):
                    self._add(page)
            self._version = changes.version

    def _add(self, saved: Mapping[bytes, bytes]) -> None:
        self._seen.update(saved)
        own = {
            sort_key: packed
            for sort_key, packed in saved.items()
            if len(packed) == self._size and packed.startswith(self._tag)
            if sort_key not in self._own
        }
        if not own:
            return
        start, end = len(self._sort_keys), len(self._sort_keys) + len(own)
        if end > len(self._rows):
            room = end + end // 4
            rows = np.empty((room, self._rows.shape[1]), dtype=np.float32)
            rows[:start] = self._rows[:start]
            self._rows, self._seqs = rows, np.resize(self._seqs, room)
        self._rows[start:end] = _unit_rows(list(own.values()))
        self._seqs[start:end] = [int.from_bytes(sort_key[SEQ], "big") for sort_key in own]
        self._own.update(own)
        self._sort_keys += own

    def closest(
        self, packed: bytes, count: int, newest: int | None
    ) -> Iterator[dict[bytes, float]]:
        """Sort keys with their cosines, best first: `count` of them, then pages that grow."""
        with self._lock:
            sort_keys, used = self._sort_keys, len(self._sort_keys)
            rows, seqs = self._rows[:used], self._seqs[:used]
        # Rounded, because the last bits depend on where in the matrix a row lies.
        scores = np.einsum("ij,j->i", rows, _unit_rows([packed])[0]).round(5)
        if newest is not None:
            scores[seqs > newest] = 0
        left = np.flatnonzero(scores > 0)
        while len(left):
            cut = np.partition(scores[left], -count)[-count] if len(left) > count else 0
            best = left[scores[left] >= cut]
            best = best[np.lexsort((-seqs[best], -scores[best]))][:count]
            yield dict(
                zip([sort_keys[row] for row in best.tolist()], scores[best].tolist(), strict=True)
            )
            scores[best] = 0
            left, count = np.flatnonzero(scores > 0), count * 4


_lock = threading.Lock()


@conf.from_settings
def _cache() -> TTLCache[tuple[str, bytes, int], Matrix]:
    return TTLCache(_MOST_BYTES, caches.SECONDS, getsizeof=_weight)


@caches.on_expiry
def _forget_unused() -> None:
    """One that is in use drops erased vectors as it is refreshed."""
    with _lock:
        _cache().expire()


def _weight(matrix: Matrix) -> int:
    """Small ones count for a share of the room, and one that exceeds it is still kept, alone."""
    return min(max(matrix.nbytes, _MOST_BYTES // _MOST_JOURNALS), _MOST_BYTES)


def current(store: Store, like: bytes) -> Matrix:
    """The journal's vectors that are of the same model and size as this one."""
    key = (store.agent_id, like[:TAG_SIZE], len(like))
    with _lock:
        matrix = _cache().setdefault(key, Matrix(*key[1:]))
    matrix.refresh(store)
    with _lock:
        if _cache().get(key) is matrix:  # An erasure may have dropped it meanwhile.
            _cache()[key] = matrix  # It is weighed again.
    return matrix


@receiver(signals.entries_erased)
def _forget(*, agent_id: str, **_: Any) -> None:
    with _lock:
        for key in [key for key in _cache() if key[0] == agent_id]:
            _cache().pop(key, None)
