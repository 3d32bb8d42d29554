"""A small site that hosts Belief Journal. `make demo` runs it."""
