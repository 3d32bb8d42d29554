"""A resolver for English that needs no key, model or download.

`assertion` sets aside what is not put forward as true. `splitting`, `completing` and `facts` turn
each other sentence into whole clauses of one fact, and `worth` keeps those that will matter later.
`participants`, `antecedents` and `times` make each stand alone, and `filing` files it.
"""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.core.turns import Answer, Candidate, Turn
from belief_journal.providers.local.resolver.interpreting import Interpreter

__all__ = ["LocalResolver"]


class LocalResolver:
    """Resolves by rule what it can be sure of. For the rest it states an assumption, or asks."""

    instant = True

    def resolve(self, turn: Turn, candidates: Sequence[Candidate]) -> list[Answer]:
        interpreter = Interpreter(turn)
        return [interpreter.interpret(candidate) for candidate in candidates]
