"""Reads the memories of mem0 and of the MCP memory server as claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from belief_journal.capture.resolution import filing_of
from belief_journal.core.spans import to_datetime
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import read_instant
from belief_journal.language.fragments import is_present, with_subject
from belief_journal.language.text import normalize
from belief_journal.transfer.loading import USER_ID, Job

_USER = "The user"
_NAMES_THE_USER = re.compile(r"(?:the |default_)?user", re.IGNORECASE)
_OPENS_WITH_USER = re.compile(r"(?:the )?user(['’]s)?\s+", re.IGNORECASE)
_OPENS_WITH_PRONOUN = re.compile(r"(?:he|she|(his|her))\s+", re.IGNORECASE)
_MEM0_OWNERS = ("user_id", "agent_id", "app_id", "run_id")
_DAY = timedelta(days=1)


class Mem0:
    """A memory goes to the journal of its user, or if it has none, of its agent, app or run."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._first_owner: str | None = None

    def __call__(self, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        text = fields.text("memory", row.get("memory")).strip()
        if row.get("event") == "DELETE":
            return
        owner = next((str(row[name]) for name in _MEM0_OWNERS if row.get(name)), None)
        user = (self.job.speaker or _USER).replace(USER_ID, owner or _USER)
        kept = {name: row[name] for name in ("id", "categories", *_MEM0_OWNERS) if row.get(name)}
        if not isinstance(metadata := row.get("metadata") or {}, Mapping):
            raise InvalidEntry("metadata", "must be an object.")
        yield {
            **_filed(_about(user, text, _OPENS_WITH_USER) or text, user),
            **_times(row),
            "agent_id": self._agent_id(owner),
            "verbatim": text,
            "stated": "assistant" not in (row.get("role"), row.get("attributed_to")),
            "metadata": {**metadata, "mem0": kept},
        }

    def _agent_id(self, owner: str | None) -> str | None:
        asked = self.job.agent_id or USER_ID
        if USER_ID in asked:
            if owner is None:
                raise InvalidEntry("user_id", "is missing. Give one in each row, or use --agent.")
            return asked.replace(USER_ID, owner)
        self._first_owner = self._first_owner or owner
        if owner not in (None, self._first_owner):
            advice = f"Leave --agent out, or put {USER_ID} in it."
            raise InvalidEntry("user_id", f"is a second user's, who needs a journal. {advice}")
        return asked


def knowledge_graph(job: Job, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """An entity's observations and type, or a relation."""
    agent_id = job.journal(None).agent_id
    return (claim | {"agent_id": agent_id} for claim in _graph_claims(job, row))


def _graph_claims(job: Job, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
    def entity(field: str) -> str:
        name = fields.text(field, row.get(field), fields.MAX_NAME).strip()
        return job.speaker or _USER if _NAMES_THE_USER.fullmatch(name) else _spaced(name)

    if fields.one_of("type", row.get("type"), ("entity", "relation")) == "relation":
        relation = _in_words(fields.text("relationType", row.get("relationType")))
        name, other = entity("from"), entity("to").replace(_USER, _USER.lower())
        # "sister_of" and "married_to" have no verb of their own.
        lacks_verb = relation.endswith((" of", " by", "ed to")) and not is_present(
            relation.split()[0]
        )
        yield _filed(f"{name} {'is ' * lacks_verb}{relation} {other}", name, alone=True)
        return
    name, observations = entity("name"), row.get("observations") or []
    if not isinstance(observations, list):
        raise InvalidEntry("observations", "must be a list of text.")
    kind = _in_words(fields.optional("entityType", row.get("entityType")) or "")
    if kind not in ("", "person", "user"):
        statement = f"{name} is {'an' if kind[0] in 'aeiou' else 'a'} {kind}"
        yield {"statement": statement, "subjects": [_subject(name)]}
    for given in observations:
        text = fields.text("observations", given).strip()
        named = normalize(text).startswith(tuple(f"{normalize(name)}{end}" for end in " '"))
        statement = text if named else _about(name, text, _OPENS_WITH_PRONOUN) or f"{name}: {text}"
        yield _filed(statement, name, alone=True) | {"verbatim": text}


def _about(name: str, text: str, opening: re.Pattern[str]) -> str | None:
    """The text with the name as its subject. The pattern's group matches a possessive."""
    if found := opening.match(text):
        text = text[found.end() :]
    return f"{name}'s {text}" if found and found[1] else with_subject(name, text)


def _filed(statement: str, name: str, *, alone: bool = False) -> dict[str, Any]:
    """With the subjects and type that capture would give it, so that a later change replaces it."""
    subjects, claim_type, _ = filing_of(statement)
    own = _subject(name)
    if alone or not subjects or statement.startswith(f"{name} "):
        subjects = (own,)
    return {
        "statement": statement,
        "subjects": [own if subject == "user" else subject for subject in subjects],
        "claim_type": claim_type,
    }


def _subject(name: str) -> str:
    return "user" if name == _USER else normalize(name)


def _spaced(name: str) -> str:
    return name.replace("_", " ").strip() or name


def _in_words(name: str) -> str:
    return normalize(_spaced(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _times(row: Mapping[str, Any]) -> dict[str, datetime]:
    """A memory's words date from its last update, and it holds through the day that it expires."""
    times = {}
    if name := next((name for name in ("updated_at", "created_at") if row.get(name)), None):
        times["captured_at"] = to_datetime(read_instant(name, row[name]))
    if expiry := row.get("expiration_date"):
        try:
            end = datetime.combine(date.fromisoformat(str(expiry)[:10]), time(), UTC) + _DAY
        except (ValueError, OverflowError):
            raise InvalidEntry("expiration_date", "must be a date, as YYYY-MM-DD.") from None
        times["valid_to"] = end
        if end <= times.get("captured_at", datetime.now(UTC)):
            times["valid_from"] = end - _DAY
    return times
