"""What an erasure does with the turns that wait for the worker. No provider is called."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

import msgspec

from belief_journal.capture import waiting
from belief_journal.capture.asking import active_resolver, ask
from belief_journal.capture.claims import Intake
from belief_journal.capture.resolution import resolutions
from belief_journal.core.gate import Gate, admits
from belief_journal.core.stored import Body, Header, unpack
from belief_journal.core.turns import ResolvedClaim
from belief_journal.erasure.names import Names
from belief_journal.providers.local.resolver import LocalResolver
from belief_journal.store import bodies, turns
from belief_journal.store.journal import Item, Store

Choice = Callable[[Header, Body], bool]

_CLAIMS_PER_SENTENCE = 16


def chosen(store: Store, gate: Gate, choice: Choice = lambda *_: True) -> list[str]:
    return [turn.header.id for turn in _chosen(store, gate, choice)]


def foreseen(store: Store, gate: Gate, choice: Choice) -> Iterator[Body]:
    """The claims that some turns would give. Nothing is written."""
    for turn in _chosen(store, gate, choice):
        yield from (item.body for item in _claims(store, turn.intake) if item.body)


def resolve_here(
    store: Store, gate: Gate, choice: Choice, keep: Callable[[ResolvedClaim], bool] = bool
) -> list[str]:
    """Stores some turns' claims, so that what they say of others outlives them. Gives their ids."""
    ids = []
    for turn in _chosen(store, gate, choice):
        assert turn.body is not None
        emptied = bodies.put(turn.header.id, Body(tags=turn.body.tags))
        waiting.replace(store, turn, _claims(store, turn.intake, keep), [emptied], when_full=True)
        ids.append(turn.header.id)
    return ids


def naming(store: Store, gate: Gate, subject: Iterable[str]) -> list[str]:
    """The turns that have any name of a subject. Their claims that do not are stored."""
    names = Names(subject)

    def is_of_others(claim: ResolvedClaim) -> bool:
        said = claim.verbatim, claim.statement, claim.subjects, claim.references
        return not names.in_value(msgspec.to_builtins(said))

    def names_it(_: Header, body: Body) -> bool:
        return names.in_value(unpack(body.detail).get("turn"))

    return resolve_here(store, gate, names_it, is_of_others)


def leading_to(store: Store, claim_ids: Collection[str]) -> Iterator[str]:
    """The turns whose claims would have any of these ids."""
    for turn in _chosen(store, (), lambda *_: True):
        if intake := turn.intake:
            most = len(intake.candidates) * _CLAIMS_PER_SENTENCE
            if any(i in claim_ids for i in islice(intake.ids(), 1, most + 1)):
                yield turn.header.id


def _chosen(store: Store, gate: Gate, choice: Choice) -> Iterator[waiting.Waiting]:
    for turn in waiting.load(store, turns.ids(store)):
        if turn.body and admits(gate, turn.body) and choice(turn.header, turn.body):
            yield turn


def _claims(
    store: Store, intake: Intake | None, keep: Callable[[ResolvedClaim], bool] = bool
) -> list[Item]:
    if intake is None:
        return []
    resolver = active_resolver() and LocalResolver()
    answers = ask(resolver, intake.turn, intake.candidates)
    kept = list(filter(keep, resolutions(intake.turn, intake.candidates, answers)))
    return waiting.claims_of(store, intake, kept, audited=resolver is not None)
