"""A judge that says what it is told to."""

from __future__ import annotations

from collections.abc import Sequence

from belief_journal.core.entries import Entry, Verdict


class ScriptedJudge:
    """Answers by statement, and `default` for any other pair. `calls` has what it was asked."""

    name = "scripted"

    def __init__(self, default: Verdict | str = Verdict.compatible) -> None:
        self.default = Verdict(default)
        self.down = False
        """While it is set, the judge raises."""
        self.calls: list[list[tuple[str, str]]] = []
        self._verdicts: dict[tuple[str, str], Verdict] = {}

    def says(
        self,
        verdict: Verdict | str,
        first: str,
        second: str,
        *,
        swapped: Verdict | str | None = None,
    ) -> None:
        """The reconciler first asks with the new claim first. `swapped` is for the other order."""
        self._verdicts[first, second] = Verdict(verdict)
        self._verdicts[second, first] = Verdict(swapped or verdict)

    def compare(self, pairs: Sequence[tuple[Entry, Entry]]) -> list[Verdict]:
        self.calls.append([(first.statement, second.statement) for first, second in pairs])
        if self.down:
            raise ConnectionError("The scripted judge is down.")
        return [self._verdicts.get(pair, self.default) for pair in self.calls[-1]]
