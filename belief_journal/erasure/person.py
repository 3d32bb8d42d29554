"""Who a person is in one journal, and what erasing them does to each entry."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from msgspec.structs import replace

from belief_journal.core import kinds
from belief_journal.core.stored import KEYED, Body, Header, unpack
from belief_journal.core.turns import is_role, name_of
from belief_journal.erasure import redaction
from belief_journal.erasure.names import Names, folded
from belief_journal.erasure.redaction import Redaction
from belief_journal.erasure.speech import is_of_the_speaker, is_of_work
from belief_journal.search.terms import words

NAMING_WORDS = words("name called goes")
"""A claim that gives someone's name has one of these search terms."""

_NOBODY = ""
"""The role of a speaker who was not named."""
_GIVES_A_NAME = re.compile(
    r"(?:(?:the )?(?P<who>.+?)(?:'s (?:\w+[ _])?name(?: is|:)| is called| is named| goes by)"
    r"|my name is) (?P<name>.+)"
)


class Fate(Enum):
    erased = auto()
    untouched = auto()


class Person:
    def __init__(self, names: Iterable[str], roles: Iterable[str] = ()) -> None:
        given = list(names)
        self.roles = frozenset({*roles, *(folded(name) for name in given if is_role(name))})
        """Such as `user`. They count as a subject or a speaker, and not as a word in a text."""
        self.names = Names(name for name in given if not is_role(name))
        role = f"(?:{'|'.join(map(re.escape, self.roles - {_NOBODY})) or '(?!)'})"
        self._by_role = re.compile(
            rf"(?i)\b{role}['’]s|\bthe {role}(?:[.,;!?]|$)|^(?:the )?{role} \w+(?:s|ed)\b"
        )

    def also(self, labels: Iterable[str]) -> Person:
        """The same person, who is also filed under these."""
        known = list(labels)
        roles = self.roles | ({_NOBODY} if _NOBODY in known else set())
        return Person([*self.names.given, *filter(None, known)], roles)

    def labels_given(self, body: Body) -> Iterator[str]:
        """Who the claim says has this name: `user`, for "The user's name is Priya"."""
        said = _GIVES_A_NAME.fullmatch(folded(body.statement))
        if said and self.names.in_label(said["name"]):
            if said["who"] is None:
                yield body.speaker or _NOBODY
            elif is_role(said["who"]) or said["who"] == folded(body.speaker or ""):
                yield said["who"]

    def is_called(self, label: str | None) -> bool:
        return bool(label) and (folded(label or "") in self.roles or self.names.in_label(label))

    def may_be_in(self, body: Body) -> bool:
        """Quick, and never wrongly false."""
        parts = [body.statement, *body.subjects, *body.tags, body.topic, body.speaker, body.by]
        parts += [body.turn_id, body.conversation_id, body.verbatim, body.reason]
        parts += [body.detail.decode(), body.metadata.decode()]
        return bool(self.roles) or self.names.may_be_in("\n".join(filter(None, parts)))

    def fate(self, header: Header, body: Body) -> Fate | Redaction:
        if not self.may_be_in(body):
            return Fate.untouched
        cuts = redaction.mentions(header.id, body, self.names)
        if header.kind == kinds.TURN:
            named = cuts or self._spoke(body) or self.names.in_value(unpack(body.detail))
            return Fate.erased if named else Fate.untouched
        if header.kind == kinds.ASSERT and self._spoke(body):
            cuts = redaction.unsaid(cuts)
            teams = self._as_the_teams(body, cuts)
            cuts, left = (teams, redaction.redacted(body, teams)) if teams else (cuts, body)
            return Fate.erased if self._is_about(header, left) or is_of_the_speaker(left) else cuts
        return Fate.erased if self._is_about(header, body) else cuts or Fate.untouched

    def shares(self, body: Body) -> bool:
        """Whether a claim that is erased is also someone else's."""
        if not all(map(self.is_called, body.subjects)):
            return True
        pairs = re.findall(r"(?=\b([A-Z]\w+) (?:and|&) ([A-Z]\w+))", body.statement)
        return any(self.is_called(first) != self.is_called(second) for first, second in pairs)

    def _spoke(self, body: Body) -> bool:
        if body.speaker is None:
            return _NOBODY in self.roles and body.turn_id is not None
        return self.is_called(body.speaker)

    def _is_about(self, header: Header, body: Body) -> bool:
        detail = unpack(body.detail)
        references = detail.get("resolution", {}).get("references", ())
        # An open question files its claim under every candidate, and may mean another of them.
        unsure = {folded(name) for found in references for name in found.get("candidates", ())}
        keyed = [detail.get(name) for name in ("key", "value", "predicate")]
        return (
            self.names.in_prose(body.statement)
            or bool(self._by_role.search(body.statement))
            or any(self.is_called(s) for s in body.subjects if folded(s) not in unsure)
            or self.names.in_value(
                [body.topic, detail.get("alias"), *(r.get("resolved_text") for r in references)]
            )
            or (header.origin == KEYED and self.names.in_value(keyed))
        )

    def _as_the_teams(self, body: Body, cuts: Redaction) -> Redaction | None:
        """Capture files a team's rule under its speaker too, though it is not about them.

        "Raj and others deploy on Fridays" stays as "We deploy on Fridays".
        """
        if body.speaker is None or body.verbatim is None or not is_of_work(body):
            return None
        group = rf"(?i)\b{re.escape(name_of(body.speaker))} and others"
        starts = tuple(found.start() for found in re.finditer(group, body.statement))
        own = tuple(at for at, subject in enumerate(body.subjects) if self.is_called(subject))
        is_theirs = len(own) == len(body.subjects) and body.claim_type != "procedure"
        return None if is_theirs and not starts else replace(cuts, groups=starts, subjects=own)
