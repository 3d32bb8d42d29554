"""The HTTP API. A host mounts `belief_journal.api.urls`."""
