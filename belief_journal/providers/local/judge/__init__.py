"""The default judge: it needs no key, model or download, and decides only what it is sure of.

A statement goes through `tokens`, `clauses`, `predicates` and `framing` to become frames, and
`comparisons` says when two frames cannot both hold. What it knows of English is in `english/`.
"""

from belief_journal.providers.local.judge.judge import LocalJudge

__all__ = ["LocalJudge"]
