"""Measures judging and recall. `python -m benchmarks.evaluate` runs it."""
