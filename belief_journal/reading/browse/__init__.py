"""Reads for a person who looks through journals. Their cost follows the page, not the journal."""
