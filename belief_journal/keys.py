"""API keys: issuing, revoking and looking one up. Only a key's hash is stored."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
from collections.abc import Sequence
from functools import cache

import msgspec
from django.db import connections, router
from django.utils import timezone

from belief_journal.core.spans import to_datetime
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import Instant, optional_instant
from belief_journal.models import ApiKey

SCOPES = ("read", "write", "review", "erase")
DEFAULT_SCOPES = ("read", "write")
MARK = "bj_"
"""Every key begins with it."""

_LONGEST_NAME = 100
_SHAPE = re.compile(rf"({MARK}[0-9a-f]{{12}})_[\w-]{{43}}", re.ASCII)
_decode_names = msgspec.json.Decoder(tuple[str, ...]).decode


class Grant(msgspec.Struct, frozen=True):
    """What a live key allows."""

    prefix: str
    name: str
    agent: str
    scopes: tuple[str, ...]
    tags: tuple[str, ...]

    def covers(self, agent_id: str) -> bool:
        if self.agent.endswith("*"):
            return agent_id.startswith(self.agent[:-1])
        return agent_id == self.agent


def issue(
    name: str,
    agent: str,
    *,
    scopes: Sequence[str] = DEFAULT_SCOPES,
    tags: Sequence[str] | None = None,
    expires_at: Instant | None = None,
) -> tuple[ApiKey, str]:
    """Makes a key for one agent id, or for a prefix that ends in `*`.

    Returns its row and its secret, which cannot be had again.
    """
    if "*" in fields.plain("agent", agent)[:-1]:
        raise InvalidEntry("agent", "may have a * only at its end, as in support:*.")
    named = fields.names("scopes", scopes, stored=False)
    wanted = {fields.one_of("scopes", scope, SCOPES) for scope in named}
    if not wanted:
        raise InvalidEntry("scopes", f"is empty. Give some of {', '.join(SCOPES)}.")
    micros = optional_instant("expires_at", expires_at)
    end = None if micros is None else to_datetime(micros)
    if end is not None and end.timestamp() <= timezone.now().timestamp():
        raise InvalidEntry("expires_at", "is in the past.")
    if end is not None and timezone.is_naive(timezone.now()):
        end = timezone.make_naive(end)
    prefix = f"{MARK}{secrets.token_hex(6)}"
    secret = f"{prefix}_{secrets.token_urlsafe(32)}"
    key = ApiKey.objects.create(
        name=fields.text("name", name, _LONGEST_NAME).strip(),
        prefix=prefix,
        digest=_digest(secret),
        agent=agent,
        scopes=[scope for scope in SCOPES if scope in wanted],
        tags=list(fields.names("tags", fields.reader_tags(tags))),
        expires_at=end,
    )
    return key, secret


def revoke(key: ApiKey) -> None:
    """The key is refused from the next request on. Revoking it again changes nothing."""
    ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())
    key.refresh_from_db(using=router.db_for_write(ApiKey), fields=["revoked_at"])


def look_up(secret: str) -> Grant | None:
    """None if the key is unknown, expired or revoked. Nothing is cached, so no answer is stale."""
    if not (shape := _SHAPE.fullmatch(secret)):
        return None
    # The primary, since a replica may not have heard of a revocation yet.
    connection = connections[router.db_for_write(ApiKey)]
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(_look_up_sql(connection.alias), (shape[1], now))
        row = cursor.fetchone()
    if row is None or not hmac.compare_digest(row[0], _digest(secret)):
        return None
    _, name, agent, scopes, tags = row
    return Grant(shape[1], name, agent, _decode_names(scopes), _decode_names(tags))


@cache
def _look_up_sql(alias: str) -> str:
    """Written out, because the ORM takes longer to build this query than Redis takes to append."""
    table = connections[alias].ops.quote_name(ApiKey._meta.db_table)
    return (
        f"SELECT digest, name, agent, scopes, tags FROM {table} "
        "WHERE prefix = %s AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > %s)"
    )


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
