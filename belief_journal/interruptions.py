"""Tells Celery's soft time limit, which can be raised anywhere, from a failure to be contained."""

from __future__ import annotations


def time_limit_in(error: BaseException | None) -> BaseException | None:
    """The time limit that an error is, or that a library has wrapped in it."""
    from celery.exceptions import SoftTimeLimitExceeded  # A host may never import Celery itself.

    while error is not None and not isinstance(error, SoftTimeLimitExceeded):
        error = error.__cause__ or error.__context__
    return error


def pass_on(error: BaseException) -> None:
    """Call it first wherever any error is caught."""
    if limit := time_limit_in(error):
        raise limit from None
