"""How a provider says that it failed, and what the caller should do next."""

from __future__ import annotations

import time

from belief_journal.exceptions import JournalError

_SECONDS_REMEMBERED = 60


class ProviderUnavailable(JournalError):
    """A provider gave no usable answer. The message never holds stored text or the reply."""


class ProviderDown(ProviderUnavailable):
    """The failure has nothing to do with what was asked, so a smaller request would fail too."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """The seconds for which the server asked to be left alone."""


def describe(error: Exception) -> str:
    """What may be logged of an error. The message of any other than ours may quote a claim."""
    return str(error) if isinstance(error, ProviderUnavailable) else type(error).__name__


class Outage:
    """Remembers a failure for a minute, so that each search does not wait to meet it again."""

    def __init__(self) -> None:
        self._problem, self._until = "", 0.0

    def check(self) -> None:
        if time.monotonic() < self._until:
            raise ProviderDown(self._problem)

    def begin(self, error: ProviderDown) -> ProviderDown:
        self._problem = str(error)
        self._until = time.monotonic() + max(_SECONDS_REMEMBERED, error.retry_after)
        return error
