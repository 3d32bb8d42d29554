"""`Journal`, which the API, admin, tasks and commands all use.

Each file of this package holds one group of its methods.
"""

from __future__ import annotations

from functools import cached_property

from belief_journal.journal.aliasing import Aliasing
from belief_journal.journal.beliefs import Beliefs
from belief_journal.journal.capture import Capturing
from belief_journal.journal.correcting import Correcting
from belief_journal.journal.erasure import Erasing
from belief_journal.journal.reading import Reading
from belief_journal.journal.recalling import Recalling
from belief_journal.journal.reconciling import Reconciling
from belief_journal.journal.review import Reviewing
from belief_journal.journal.writing import Writing


class Journal(
    Writing, Reading, Recalling, Aliasing, Capturing, Reviewing, Correcting, Erasing, Reconciling
):
    """One agent's memory. Making one does no I/O.

    With `tags`, every read is gated by them, and what is written carries them.
    """

    @cached_property
    def beliefs(self) -> Beliefs:
        """The keyed beliefs."""
        return Beliefs(self)
