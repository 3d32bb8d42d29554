"""Search by meaning: claims' vectors, and the claims nearest to a text."""
