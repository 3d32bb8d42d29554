"""For operators: how the journals are doing, and whether what is derived from them is right."""

from belief_journal.monitoring.status import journal_status, prometheus_text, site_status

__all__ = ["journal_status", "prometheus_text", "site_status"]
