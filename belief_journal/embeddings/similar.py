"""Search by meaning, where there is an embedder."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import regex
from django.core.exceptions import ImproperlyConfigured

from belief_journal import conf, providers
from belief_journal.core import kinds
from belief_journal.core.stored import Header
from belief_journal.embeddings import baseline
from belief_journal.exceptions import JournalUnavailable
from belief_journal.interruptions import pass_on
from belief_journal.providers.errors import describe
from belief_journal.search import documents
from belief_journal.search.documents import Document
from belief_journal.search.terms import words
from belief_journal.store import vectors
from belief_journal.store.search import documents_at, propose
from belief_journal.store.snapshot import Snapshot

if TYPE_CHECKING:
    from belief_journal.embeddings.matrix import Matrix

logger = logging.getLogger("belief_journal")

_ENTRIES_PER_STEP = 512
_MOST_PAGES = 4
_DOCUMENTS_PER_CALL = 2000
_NAME = regex.compile(r"\b\p{Lu}\w+(?:['’]s)?")
_MOST_NAMES = 16
_COMMON_COUNT = 20
_COMMON_SHARE = 0.1


@dataclass
class _BatchCache:
    """What a batch has worked out already. It goes when its snapshot does."""

    packed: dict[str, bytes] = field(default_factory=dict)
    matrix: Matrix | None = None


_batch_caches: WeakKeyDictionary[Snapshot, _BatchCache] = WeakKeyDictionary()


def index(snapshot: Snapshot, claims: Sequence[Header]) -> None:
    """Embeds a batch of claims, and some of those that were reconciled without this model."""
    if not claims:
        return
    saved = _embed_claims(snapshot, claims)
    done = _embedded_through(snapshot)
    up_to_date = not _unembedded(snapshot, done)
    progress = _progress(max(done, *(claim.seq for claim in claims))) if up_to_date else b""
    vectors.save(snapshot.store, saved, progress)
    _batch_caches.setdefault(snapshot, _BatchCache()).matrix = None
    if not up_to_date:
        try:
            catch_up(snapshot)
        except JournalUnavailable:
            raise
        except Exception as error:
            pass_on(error)
            # A fault with an old claim must not hold up the new ones.
            logger.warning("Could not embed earlier claims (%s).", describe(error))


def catch_up(snapshot: Snapshot, after: int = 0) -> int:
    """Embeds the next few claims that lack this model's vector. Returns the seq it has reached."""
    done = max(after, _embedded_through(snapshot))
    while done < snapshot.state.position:
        claims = [h for h in snapshot.log(done, _ENTRIES_PER_STEP) if h.kind == kinds.ASSERT]
        done = min(done + _ENTRIES_PER_STEP, snapshot.state.position)
        saved = _embed_claims(snapshot, claims)
        vectors.save(snapshot.store, saved, _progress(done))
        if saved:
            break
    return done


def near_claim(snapshot: Snapshot, statement: str, count: int, newest: int) -> dict[bytes, float]:
    """The sort keys of the closest claims up to seq `newest`, live or not, with their closeness."""
    return next(_closest(snapshot, statement, count, newest), {})


class Nearest(NamedTuple):
    closeness: dict[bytes, float]
    """By sort key, from 0 to 1."""
    alone: float
    """What a claim needs to match by meaning alone."""


def nearest(
    snapshot: Snapshot,
    query: str,
    count: int,
    could_show: Callable[[list[Document]], list[Document]],
    *,
    gated: bool = False,
) -> Nearest:
    """The claims that are closest to a query.

    Claims that `could_show` leaves out are not counted, among the nearest 85 times `count`. For a
    `gated` reader, nothing is taken from how common a name is, since hidden claims count in that.
    """
    text = query if gated else _without_common_names(snapshot, query)
    base = _baseline(snapshot, text)
    found: dict[bytes, float] = {}
    for page in islice(_closest(snapshot, text, count, None), _MOST_PAGES):
        sort_keys = [sort_key for sort_key, cosine in page.items() if cosine > base.unrelated]
        for start in range(0, len(sort_keys), _DOCUMENTS_PER_CALL):
            if len(found) < count:
                listed = documents_at(snapshot.store, sort_keys[start:][:_DOCUMENTS_PER_CALL])
                shown = (document[documents.SORT_KEY] for document in could_show(listed))
                found |= {sort_key: base.closeness(page[sort_key]) for sort_key in shown}
        if len(found) >= count or len(sort_keys) < len(page):
            break
    return Nearest(dict(islice(found.items(), count)), base.alone)


@conf.from_settings
def _fixed_vectors() -> dict[bytes, list[bytes]]:
    """By model, those of the baseline's texts."""
    return {}


def _baseline(snapshot: Snapshot, text: str) -> baseline.Baseline:
    [packed], known = _embed(snapshot, [text]), _fixed_vectors()
    if (tag := _tag()) not in known:
        known[tag] = _embed(snapshot, baseline.TEXTS)
    return baseline.Baseline.of(_matrices().cosines(packed, known[tag]))


def _closest(
    snapshot: Snapshot, text: str, count: int, newest: int | None
) -> Iterator[dict[bytes, float]]:
    [packed] = _embed(snapshot, [text])
    cache = _batch_caches[snapshot]
    cache.matrix = cache.matrix or _matrices().current(snapshot.store, packed)
    return cache.matrix.closest(packed, count, newest)


def _without_common_names(snapshot: Snapshot, query: str) -> str:
    """A name that much of the journal shares would outweigh what the query asks about it."""
    names = {
        name: stems[0] for name in _NAME.findall(query)[:_MOST_NAMES] if (stems := words(name))
    }
    if not names:
        return query
    # On a snapshot of its own, since the first read fixes the position of the caller's.
    result = propose(Snapshot(snapshot.store), {"w": list(names.values())}, few=1)
    common = max(_COMMON_COUNT, result.total * _COMMON_SHARE)
    dropped = {name for name, stem in names.items() if result.counts[stem] >= common}
    rest = _NAME.sub(lambda match: "" if match[0] in dropped else match[0], query)
    return rest if words(rest) else query


def _matrices() -> ModuleType:
    try:
        return import_module("belief_journal.embeddings.matrix")
    except ModuleNotFoundError:
        raise ImproperlyConfigured("An EMBEDDER needs numpy. Install it.") from None


def _tag() -> bytes:
    embedder = providers.configured("EMBEDDER")
    kind = type(embedder)
    name = getattr(embedder, "name", None) or f"{kind.__module__}.{kind.__name__}"
    return bytes(_matrices().tag_of(name))


def _embed(snapshot: Snapshot, texts: Sequence[str]) -> list[bytes]:
    tag, matrix = _tag(), _matrices()
    packed = _batch_caches.setdefault(snapshot, _BatchCache()).packed
    if new := [text for text in dict.fromkeys(texts) if text not in packed]:
        embedded = providers.configured("EMBEDDER").embed(new)
        packed |= {text: matrix.pack(tag, row) for text, row in zip(new, embedded, strict=True)}
    return [packed[text] for text in texts]


def _embed_claims(snapshot: Snapshot, claims: Sequence[Header]) -> dict[bytes, bytes]:
    snapshot.load_bodies(claim.id for claim in claims)
    texts = {
        documents.sort_key_of(h): body.statement for h in claims if (body := snapshot.body(h.id))
    }
    return dict(zip(texts, _embed(snapshot, list(texts.values())), strict=True))


def _progress(seq: int) -> bytes:
    return _tag() + str(seq).encode()


def _embedded_through(snapshot: Snapshot) -> int:
    """Every claim up to this seq has a vector from the configured model."""
    tag, stored = _tag(), vectors.through(snapshot.store)
    return max(
        int(stored[len(tag) :]) if stored.startswith(tag) else 0, snapshot.state.erased_through
    )


def _unembedded(snapshot: Snapshot, done: int) -> bool:
    """Whether the reconciler may have passed a claim after that seq."""
    gap = snapshot.state.cursor - done
    return gap > _ENTRIES_PER_STEP or (
        gap > 0 and any(header.kind == kinds.ASSERT for header in snapshot.log(done, gap))
    )
