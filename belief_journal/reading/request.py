"""What a sheet was asked for, checked."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec

from belief_journal import conf
from belief_journal.core.aliases import Aliases, with_aliases
from belief_journal.core.decay import Decay
from belief_journal.core.entries import CLAIM_TYPES
from belief_journal.core.filters import NO_FILTERS, Filters, pair
from belief_journal.core.gate import Gate
from belief_journal.core.policy import resolve_policy
from belief_journal.exceptions import InvalidEntry, LimitExceeded
from belief_journal.inputs import fields
from belief_journal.inputs.instants import optional_instant
from belief_journal.reading.cursor import Cursor
from belief_journal.search import documents
from belief_journal.search.query import USER, Query, parse, speaks_of_self

MOST_KEYS = 16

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
    filters: Filters = NO_FILTERS
    cursor: Cursor | None = None
    max_tokens: int | None = None
    """The budget, if it is a context that is asked for."""
    person: str | None = None
    """Whom "I" means, if not the `subjects` or the user."""
    aliases: Aliases | None = None
    """None until they were looked up. Then `subjects` and the speakers include them."""
    fixed: Query | None = None
    """What to search for, in place of a `query`."""
    also_under: tuple[str, ...] = ()
    """Terms of claims that count as being about the `subjects`."""
    with_links: bool = False
    """Whether the claims that `Journal.alias` wrote are shown."""

    @property
    def people(self) -> tuple[str, ...]:
        return (self.person,) if self.person else self.subjects or (USER,)

    @property
    def digest(self) -> str:
        """Of what was asked for. It is the same for each page."""
        asked = (self.query, self.subjects, self.claim_types, self.filters, self.gate, self.policy)
        encoded = msgspec.json.encode([self.reader["agent_id"], *asked], order="sorted")
        return blake2b(encoded, digest_size=6).hexdigest()

    def parsed(self) -> Query:
        aliases = self.aliases or {}
        own = with_aliases(self.people, aliases)
        if self.fixed or not self.query:
            return self.fixed or Query(())
        return parse(self.query, aliases, own, favoured=bool(self.person))

    def link_terms(self, query: Query) -> list[str]:
        """Those under which the aliases of any name in the request would be."""
        if self.aliases is not None:
            return []
        own = self.people if self.max_tokens is not None or speaks_of_self(self.query) else ()
        names = map(documents.link_term, (*self.subjects, *self.filters.speakers, *own))
        return list(dict.fromkeys([*names, *(documents.ANY_LINK + word for word in query.words)]))

    def knowing(self, aliases: Aliases) -> Request:
        filters = self.filters._replace(speakers=with_aliases(self.filters.speakers, aliases))
        subjects = with_aliases(self.subjects, aliases)
        return self._replace(aliases=aliases, subjects=subjects, filters=filters)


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


def filters_for(metadata: object, speakers: object, since: object, until: object) -> Filters:
    start, end = optional_instant("since", since), optional_instant("until", until)
    if start is not None and end is not None and end < start:
        raise InvalidEntry("until", "must not be before since.")
    if metadata is not None and not isinstance(metadata, Mapping):
        raise InvalidEntry("metadata", f"must be an object, not {type(metadata).__name__}.")
    if len(metadata or ()) > MOST_KEYS:
        raise LimitExceeded("metadata", f"a filter has at most {MOST_KEYS} keys.")
    pairs = tuple(_pairs(key, value) for key, value in (metadata or {}).items())
    return Filters(fields.names("speakers", speakers, stored=False), pairs, start, end)


def metadata_in(text: str) -> Any:
    """A metadata filter as it is typed in an address or a form."""
    try:
        return msgspec.json.decode(text) if text.strip() else None
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise InvalidEntry("metadata", 'must be JSON, such as {"project": "atlas"}.') from None


def _pairs(key: object, wanted: object) -> tuple[str, ...]:
    name = fields.plain("metadata", key)
    values = list(wanted) if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
    if not 0 < len(values) <= fields.MAX_NAMES:
        raise InvalidEntry("metadata", f"{name!r} needs 1 to {fields.MAX_NAMES} values.")
    if not all(value is None or isinstance(value, str | int | float) for value in values):
        problem = "must be text, a number, true, false or null, or a list of those."
        raise InvalidEntry("metadata", f"the value of {name!r} {problem}")
    return tuple(sorted({pair(name, value) for value in values}))
