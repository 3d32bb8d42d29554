"""The index: Django tables that follow the log, and can be rebuilt from it."""

from belief_journal.index.writer import (
    checkpoint_of,
    database,
    differences,
    follow,
    has_diverged,
    overwrite_deleted_rows,
    stored_value,
)

__all__ = [
    "checkpoint_of",
    "database",
    "differences",
    "follow",
    "has_diverged",
    "overwrite_deleted_rows",
    "stored_value",
]
