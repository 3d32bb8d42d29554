"""Checks and reads what callers pass."""
