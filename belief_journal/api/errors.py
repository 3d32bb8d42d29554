"""The one shape in which every failure is answered."""

from __future__ import annotations

import logging
from typing import Annotated, Any

import msgspec
from django.core import exceptions as django
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpResponse, UnreadablePostError
from rest_framework.exceptions import APIException

from belief_journal import exceptions as journal
from belief_journal.beliefs import Contradiction

logger = logging.getLogger("belief_journal")

_SECONDS_AFTER_AN_OUTAGE = 2

# A subclass comes before its base.
_ANSWERS: tuple[tuple[type[Exception], int, str], ...] = (
    (journal.LimitExceeded, 413, "too_large"),
    (journal.IdempotencyConflict, 409, "idempotency_conflict"),
    (journal.AlreadySettled, 409, "already_settled"),
    (journal.CannotUndo, 409, "cannot_undo"),
    (journal.InvalidEntry, 400, "invalid"),
    (journal.NeverRecordError, 400, "never_record"),
    (journal.EntryNotFound, 404, "not_found"),
    (journal.MemoryConflictError, 409, "version_conflict"),
    (journal.MemoryContradictionError, 409, "contradiction"),
    (journal.JournalUnavailable, 503, "unavailable"),
    (django.RequestDataTooBig, 413, "too_large"),
    (django.SuspiciousOperation, 400, "invalid"),
    (UnreadablePostError, 400, "invalid"),
    (django.PermissionDenied, 403, "permission_denied"),
    (Http404, 404, "not_found"),
)


class Error(msgspec.Struct, frozen=True, omit_defaults=True):
    """Why a request failed."""

    code: str
    field: Annotated[str | None, msgspec.Meta(description="The field or parameter at fault.")]
    detail: str
    live_version: int | None = None
    contradiction: Contradiction | None = None


class Refusal(Exception):
    """A failure that is the API's own, not the journal's."""

    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        headers: dict[str, str] | None = None,
        **more: Any,
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.error = Error(code, field, detail, **more)
        self.headers = headers or {}

    def response(self) -> HttpResponse:
        response = as_json(self.error, self.status, self.headers)
        if self.status >= 500:
            logger.error("The API answered %d: %s", self.status, self.error.detail)
        # Django would log the path, which may hold a subject or a key.
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response


def refusal_for(error: Exception) -> Refusal | None:
    """None for an error that no request should be able to cause."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, APIException):
        wait = getattr(error, "wait", None)
        headers = {"Retry-After": str(wait)} if wait else {}
        return Refusal(error.status_code, error.default_code, str(error.detail), headers=headers)
    if isinstance(error, InterfaceError | OperationalError):
        detail = f"The database is unavailable, or not migrated ({type(error).__name__})."
        error = journal.JournalUnavailable(detail)
    for kind, status, code in _ANSWERS:
        if isinstance(error, kind):
            lost_race = isinstance(error, journal.MemoryConflictError)
            return Refusal(
                status,
                code,
                str(error),
                field="expected_version" if lost_race else getattr(error, "field", None),
                headers={"Retry-After": str(_SECONDS_AFTER_AN_OUTAGE)} if status == 503 else {},
                live_version=getattr(error, "live_version", None),
                contradiction=getattr(error, "contradiction", None),
            )
    return None


def as_json(content: object, status: int, headers: dict[str, str] | None = None) -> HttpResponse:
    # No cache may outlive an erasure or a revoked key.
    headers = {"Content-Type": "application/json", "Cache-Control": "no-store", **(headers or {})}
    return HttpResponse(msgspec.json.encode(content), status=status, headers=headers)
