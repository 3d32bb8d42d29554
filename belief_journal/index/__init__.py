"""The index: Django tables that follow the log, and can be rebuilt from it."""

from belief_journal.index.writer import (
    checkpoint_of,
    database,
    differences,
    follow,
    has_diverged,
    stored_value,
)

__all__ = ["checkpoint_of", "database", "differences", "follow", "has_diverged", "stored_value"]
