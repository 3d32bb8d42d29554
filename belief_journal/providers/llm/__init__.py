"""The providers that ask a language model.

Prompts, reply schemas, checks and retries are written once. A vendor adds only a transport.
"""
