"""Scores the configured providers on the stories and pairs that ship with the package.

Both sets are model-written and model-labelled.
"""
