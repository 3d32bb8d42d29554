"""Signals for the host. Each is sent after the write is in the journal, and holds no text.

The sender is the string `"belief_journal"`. A receiver that raises is logged and changes nothing.
"""

from django.dispatch import Signal

SENDER = "belief_journal"

claim_superseded = Signal()
"""agent_id, entry_id (the annotation), loser_id, winner_id."""

disjunct_opened = Signal()
"""agent_id, disjunct_id, entry_ids, reason."""

disjunct_settled = Signal()
"""agent_id, disjunct_id, entry_id (the settlement), outcome."""

entries_erased = Signal()
"""agent_id, entry_ids (None if the whole journal was erased)."""

work_waiting = Signal()
"""agent_id. A journal needs reconciling; it is not sent again until a worker has drained it."""
