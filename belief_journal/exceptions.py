"""The errors that a caller can catch. All derive from `JournalError`."""

from __future__ import annotations

from typing import Any


class JournalError(Exception):
    """The base of every error that this app raises."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses take their own arguments, and must still cross process boundaries.
        return type(self).__new__, (type(self), *self.args), self.__dict__


class InvalidEntry(JournalError, ValueError):
    """Input was refused and nothing was written. `field` names the argument at fault."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field = field
        self.problem = problem


class LimitExceeded(InvalidEntry):
    """Input is past one of the stated limits of size or nesting."""


class IdempotencyConflict(InvalidEntry):
    """An idempotency key was used again for a different write."""


class AlreadySettled(InvalidEntry):
    """The disjunct is no longer open: a reviewer or a new claim got there first."""


class CannotUndo(InvalidEntry):
    """A later decision rests on this one, part of it was erased, or it was undone already."""


class EntryNotFound(JournalError, LookupError):
    """No such entry in this journal, or none that this reader may see."""

    def __init__(self, field: str, entry_id: object) -> None:
        super().__init__(f"{field}: this journal has no entry {str(entry_id)[:80]!r}.")
        self.field = field


class NeverRecordError(JournalError):
    """The text holds a secret. The error names the rule that found it, never the text."""

    def __init__(self, field: str, rule: str) -> None:
        super().__init__(
            f"{field}: refused by the never-record rule {rule!r}. Remove the secret and try again."
        )
        self.field = field
        self.rule = rule


class JournalUnavailable(JournalError):
    """Redis cannot be reached, or is not safe to write to."""


class JournalLost(JournalUnavailable):
    """Redis lacks a journal that it once had. It stays so until an operator acts."""


class MemoryConflictError(JournalError):
    """A keyed belief changed since the version that the writer read."""

    def __init__(self, key: str, expected_version: int, live_version: int) -> None:
        super().__init__(
            f"expected_version: expected version {expected_version} of {key!r}, but version "
            f"{live_version} is live. Read it again and decide afresh."
        )
        self.key = key
        self.expected_version = expected_version
        self.live_version = live_version


class MemoryContradictionError(JournalError):
    """A keyed belief has several live records, or its policy rejected a write."""

    def __init__(self, message: str, contradiction: Any) -> None:
        super().__init__(message)
        self.contradiction = contradiction
