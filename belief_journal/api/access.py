"""Who is calling, and whether they may. The host's `REST_FRAMEWORK` setting has no say."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.module_loading import import_string
from msgspec.structs import replace
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from belief_journal import conf, keys
from belief_journal.api.errors import Refusal
from belief_journal.beliefs import Written
from belief_journal.core.entries import Entry
from belief_journal.keys import Grant

_TARGETS = {"entry_id", "question_id"}
_WORDLESS = ("id", "seq", "kind", "recorded_at", "captured_at", "valid_from", "valid_to", "stated")


class KeyHolder(NamedTuple):
    """Stands as `request.user` for a key, whose `Grant` is `request.auth`."""

    name: str
    pk: None = None
    is_authenticated: bool = True
    is_anonymous: bool = False
    is_staff: bool = False
    is_superuser: bool = False

    def __str__(self) -> str:
        return self.name


class KeyAuthentication(BaseAuthentication):
    """`Authorization: Bearer <key>`. Other tokens are left to the classes that follow it."""

    def authenticate(self, request: Request) -> tuple[Any, Grant] | None:
        scheme, _, secret = request._request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        secret = secret.strip()
        if scheme.lower() != "bearer" or not secret.startswith(keys.MARK):
            return None
        if (grant := keys.look_up(secret)) is None:
            raise AuthenticationFailed("The key is unknown, expired or revoked.")
        return KeyHolder(grant.name), grant

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


@conf.from_settings
def authentication_classes() -> list[type[BaseAuthentication]]:
    paths = conf.settings().API_AUTHENTICATION_CLASSES
    return [KeyAuthentication] if paths is None else [import_string(path) for path in paths]


@conf.from_settings
def permission_classes() -> list[Any]:
    """The host's own. With none, only a key lets a request in."""
    return [import_string(path) for path in conf.settings().API_PERMISSION_CLASSES or ()]


def authenticate(request: Request) -> Grant | None:
    """The caller's grant, or None for a caller whom only the host's classes can vouch for."""
    keys_only = authentication_classes() == [KeyAuthentication]
    if keys_only:
        # DRF would make an AnonymousUser of a failure, which needs django.contrib.auth.
        if found := KeyAuthentication().authenticate(request):
            request.user, request.auth = found
            return found[1]
    elif isinstance(request.auth, Grant):
        return request.auth
    if permission_classes():
        return None
    if not keys_only and request.successful_authenticator:
        raise Refusal(
            403,
            "permission_denied",
            "Only keys are let in until BELIEF_JOURNAL['API_PERMISSION_CLASSES'] says who else.",
        )
    raise Refusal(401, "not_authenticated", "Send a key, as Authorization: Bearer <key>.")


def check(grant: Grant, agent_id: str | None, scopes: Sequence[str]) -> None:
    """A key's limits hold whatever the host's permission classes say. Any one scope will do."""
    if agent_id is not None and not grant.covers(agent_id):
        detail = f"This key is for {grant.agent!r}, not for this agent."
        raise Refusal(403, "permission_denied", detail, field="agent_id")
    if scopes and not any(scope in grant.scopes for scope in scopes):
        detail = f"This needs the {scopes[0]} scope. The key has {', '.join(grant.scopes)}."
        raise Refusal(403, "permission_denied", detail)


def may_read(grant: Grant | None) -> bool:
    return grant is None or "read" in grant.scopes


def without_earlier_text(answer: object, given: Mapping[str, Any]) -> object:
    """The answer to a write, less what it takes from earlier entries, for a write-only key."""
    if isinstance(answer, Written):
        own = {"subject": given.get("subject"), "predicate": tuple(given.get("predicate", ()))}
        record = replace(answer.record, entry=_only_given(answer.record.entry, given), **own)
        return replace(answer, record=record, superseded=None, contradiction=None)
    if isinstance(answer, Entry) and answer.statement and given.keys() & _TARGETS:
        return _only_given(answer, given)
    return answer


def _only_given(entry: Entry, given: Mapping[str, Any]) -> Entry:
    kept = {
        name: getattr(entry, name)
        for name in entry.__struct_fields__
        if name in {*given, *_WORDLESS}
    }
    return Entry(**kept)
