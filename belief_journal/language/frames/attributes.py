"""The table of attributes that have one value at a time: the built-in rows, then the host's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, get_args

import msgspec

from belief_journal.language.frames.values import SORTS
from belief_journal.language.lexicon import meanings
from belief_journal.language.token import Keys, Token
from belief_journal.language.tokens import tokenize
from belief_journal.language.wordings import Predicates

Wordings = tuple[Annotated[str, msgspec.Meta(pattern=r"\w")], ...]
Role = Literal["verbs", "verbs_of_things", "changes", "hints", "ends", "converses"]


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The ways to state an attribute. docs/how-to/judges.md describes each field."""

    nouns: Wordings = ()
    verbs: Wordings = ()
    verbs_of_things: Wordings = ()
    changes: Wordings = ()
    hints: Wordings = ()
    ends: Wordings = ()
    converses: Wordings = ()
    values: frozenset[str] = frozenset({"name", "time", "amount", "literal", "kind", "word"})
    details: Wordings = ()
    mutual: bool = False
    permanent: bool = False
    needs_change: bool = False


class Attribute(NamedTuple):
    name: str
    row: Row
    role: Role = "verbs"


class Table:
    def __init__(self, setting: Mapping[str, Any]) -> None:
        rows = msgspec.convert(meanings.load("attributes"), dict[str, list[Row]])
        for noun in meanings.SINGLE_NOUNS:
            sorts = Row().values - {"word", "kind"} | {"place", "colour"}
            rows.setdefault(noun, []).append(Row(nouns=(noun,), values=sorts))
        for name, given in setting.items():
            if given is not None:
                rows.setdefault(name, []).append(_host_row(name, given))
            elif rows.pop(name, None) is None:
                raise ValueError(
                    f"{_where(name)}: None removes an attribute, and there is none of this name."
                )

        self.predicates = Predicates[Attribute]()
        self.sorts = {n: frozenset().union(*(row.values for row in rows[n])) for n in rows}
        self.mutual = {name for name in rows if any(row.mutual for row in rows[name])}
        self.wordings: dict[str, list[str]] = defaultdict(list)
        self._nouns: dict[Keys, list[Attribute]] = defaultdict(list)
        listed = [(name, row) for name in rows for row in rows[name]]
        for name, row in listed:
            self.wordings[name] += (
                *row.nouns,
                *row.verbs,
                *row.changes,
                *row.hints,
                *row.ends,
                *row.converses,
            )
            for noun in row.nouns:
                self._nouns[tuple(t.key for t in tokenize(noun))].append(Attribute(name, row))
            for role in get_args(Role):
                for wording in getattr(row, role):
                    self.predicates.add(wording, Attribute(name, row, role))

    def named_by(self, tokens: Sequence[Token]) -> Iterator[tuple[Attribute, list[Token]]]:
        """Each attribute whose noun ends the tokens, with the tokens before the noun."""
        keys = tuple(token.key for token in tokens)
        for start in range(len(keys)):
            for attribute in self._nouns.get(keys[start:], ()):
                yield attribute, list(tokens[:start])


def _where(name: str) -> str:
    return f"BELIEF_JOURNAL['SINGLE_VALUED'][{name!r}]"


def _host_row(name: str, given: Any) -> Row:
    where = _where(name)
    try:
        row = msgspec.convert(given, Row)
    except msgspec.ValidationError as error:
        raise ValueError(f"{where}: {error}") from None
    if unknown := row.values - SORTS:
        raise ValueError(
            f"{where}: values has no sort {min(unknown)!r}. Use any of {', '.join(sorted(SORTS))}."
        )
    return msgspec.structs.replace(row, nouns=row.nouns or (name,))
