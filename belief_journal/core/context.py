"""The context: a sheet in sections, cut to a budget of tokens, for a system prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from belief_journal.core import prompt
from belief_journal.core.sheet import Sheet
from belief_journal.exceptions import InvalidEntry

STANDING, RELEVANT, OPEN = "standing", "relevant", "open"
_HEADINGS = {
    STANDING: "Standing facts and instructions:",
    RELEVANT: "Bearing on this message:",
    OPEN: "Worth asking about, if it matters now:",
}

CountTokens = Callable[[str], int]


def estimate_tokens(text: str) -> int:
    """One for each three bytes, which is more than most tokenizers give."""
    return -(-len(text.encode()) // 3)


class Part(NamedTuple):
    """What is kept or left out whole: a claim, or all the sides of a disjunct."""

    source: str | None
    section: str
    text: str
    entry_ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Context(Sheet):
    """`claims` are exactly those that `text` shows, in its order."""

    sections: Mapping[str, str]
    """Each claim's section, by entry id: "standing", "relevant" or "open"."""
    questions: Mapping[str, tuple[str, ...]]
    """By entry id, what must be asked before a claim is clear."""

    @cached_property
    def text(self) -> str:
        """Empty if nothing is known, or nothing fits."""
        return self.to_prompt()

    def to_prompt(self, max_chars: int | None = None) -> str:
        budget = self.max_chars if max_chars is None else max_chars
        prompt.render((), budget)
        parts = list(self.parts())
        return render(parts if budget is None else _fitting(parts, budget, len))

    def parts(self, source: str | None = None) -> Iterator[Part]:
        if self.metadata["unavailable"]:
            yield Part(source, STANDING, prompt.blocks((), self.metadata)[0], ())
        for sides in prompt.grouped(self.claims):
            ids = tuple(side.entry_id for side in sides)
            asked = (f"  Ask: {prompt.quote(q)}" for i in ids for q in self.questions.get(i, ()))
            lines = [*prompt.blocks(sides, self.metadata, source), *asked]
            yield Part(source, self.sections[ids[0]], "\n".join(lines), ids)

    def only(self, parts: Sequence[Part]) -> Context:
        kept = {entry_id for part in parts for entry_id in part.entry_ids}
        return replace(
            self,
            claims=tuple(claim for claim in self.claims if claim.entry_id in kept),
            metadata=self.metadata | {"counts": self.metadata["counts"] | {"claims": len(kept)}},
            sections={i: name for i, name in self.sections.items() if i in kept},
            questions={i: asked for i, asked in self.questions.items() if i in kept},
        )

    def __repr__(self) -> str:
        return f"<Context of {len(self.claims)} claims, {len(self.warnings)} warnings>"


def render(parts: Sequence[Part]) -> str:
    lines = []
    for section, heading in _HEADINGS.items():
        if own := list(dict.fromkeys(part.text for part in parts if part.section == section)):
            lines += [heading, *own]
    return prompt.render(lines, None)


def fit(lists: Sequence[Sequence[Part]], max_tokens: int, count_tokens: CountTokens) -> list[Part]:
    """The parts that fit a budget, in order. Several journals' lists take turns."""
    if not callable(count_tokens):
        raise InvalidEntry("count_tokens", "must be a function from a text to a number.")

    def count(text: str) -> int:
        if type(tokens := count_tokens(text)) is not int:
            raise InvalidEntry("count_tokens", f"must give an int, not {type(tokens).__name__}.")
        return tokens

    parts = [
        part
        for section in _HEADINGS
        for turn in zip_longest(*([p for p in own if p.section == section] for own in lists))
        for part in turn
        if part
    ]
    return _fitting(parts, max_tokens, count)


def _fitting(parts: Sequence[Part], budget: int, count: CountTokens) -> list[Part]:
    """Standing facts go first, but past half of the budget they wait for the other sections."""
    if count(render(parts)) <= budget:
        return list(parts)
    costs = {part: count(part.text + "\n") for part in parts}
    first: list[Part] = []
    for part in (part for part in parts if part.section == STANDING):
        if first and 2 * sum(costs[taken] for taken in (*first, part)) > budget:
            break
        first.append(part)
    # The best question goes before all but the best few matches.
    relevant, asked = ([p for p in parts if p.section == name] for name in (RELEVANT, OPEN))
    kept: list[Part] = []
    room, headed = budget - count(prompt.render([""], None)), set()
    for part in dict.fromkeys([*first, *relevant[:3], *asked[:1], *relevant, *parts]):
        heading = 0 if part.section in headed else count(_HEADINGS[part.section] + "\n")
        if costs[part] + heading <= room:
            room -= costs[part] + heading
            kept.append(part)
            headed.add(part.section)
    # A tokenizer's count of a whole need not be the sum of its counts of the parts.
    while (ordered := [part for part in parts if part in kept]) and count(render(ordered)) > budget:
        kept.pop()
    return ordered
