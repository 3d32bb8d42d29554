"""What a statement means, as frames: an owner stands in a relation to a value.

`parser` takes a statement's clauses through `predicates` and `framing` to frames, and `comparisons`
says when two frames cannot both hold.
"""
