"""Pure functions and frozen values: no Django, Redis, clock, randomness or network."""
