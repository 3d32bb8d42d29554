"""What a sheet was asked for, checked."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from belief_journal import conf
from belief_journal.core.decay import Decay
from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.core.gate import Gate
from belief_journal.core.policy import resolve_policy
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.search import documents
from belief_journal.search.documents import Document

CONFIGURED: Any = object()
"""As a `decay` argument: use the setting. None switches decay off for one read."""


class Request(NamedTuple):
    query: str
    subjects: tuple[str, ...]
    claim_types: tuple[str, ...]
    gate: Gate
    bound: bool
    """The reader cannot lift its own gate, so it must not learn what the gate hides."""
    limit: int
    as_of: int | None
    known_at: int | None
    now: int | None
    policy: dict[str, Any]
    decay: Decay
    reader: dict[str, Any]


def policy_for(given: object = None) -> tuple[dict[str, Any], list[str]]:
    if given is not None and not isinstance(given, Mapping):
        raise InvalidEntry("policy", f"must be a dict, not {type(given).__name__}.")
    return resolve_policy(conf.settings().SHEET_POLICY, given or {})


def preference() -> str:
    return str(policy_for()[0]["prefer"])


def decay_for(given: object) -> Decay:
    """One policy for every type, or a dict of them by claim type with `"*"` for the rest."""
    if given is CONFIGURED:
        return _configured_decay()
    by_type = given if isinstance(given, Mapping) else {"*": given}
    decay: dict[str, Any] = {}
    for name, value in by_type.items():
        policy = decay[fields.one_of("decay", name, ("*", *CLAIM_TYPES))] = value
        if policy is not None and not callable(getattr(policy, "weigh", None)):
            raise InvalidEntry("decay", f"{type(policy).__name__} has no weigh(evidence, now).")
    return decay if any(decay.values()) else {}


@conf.from_settings
def _configured_decay() -> Decay:
    given = conf.settings().DECAY
    by_type = given if isinstance(given, Mapping) else {"*": given}
    return decay_for({name: conf.instance("DECAY", value) for name, value in by_type.items()})


def prefilter(request: Request, now: int) -> Callable[[Document], bool]:
    """Tells from a document alone whether the request could show its claim."""
    at = documents.sortable(now if request.as_of is None else request.as_of)
    known = documents.sortable(now if request.known_at is None else request.known_at)
    needs = [
        (any, [documents.subject_term(subject) for subject in request.subjects]),
        (any, [documents.type_term(name) for name in request.claim_types]),
        *(
            (all if r.match == "all" else any, [*map(documents.tag_term, r.tags)])
            for r in request.gate
        ),
    ]
    wanted = [(fits, [*map(documents.needle, terms)]) for fits, terms in needs if terms]
    return lambda document: (
        not documents.is_spent(document, at, known)
        and all(fits(documents.has(document, term) for term in terms) for fits, terms in wanted)
    )
