"""The providers that run in the host's own process, with no key and no network."""
