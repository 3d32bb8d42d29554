"""Tangles: disjuncts that share sides, and so are one thing to review.

A claim that joins a large tangle is set against a few of its sides only, so that what is written
grows in line with the claims. Each such `disjoin` names, as `covers`, a side that it leaves out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from belief_journal.core import kinds
from belief_journal.core.classes import FoldedClass
from belief_journal.core.fold import Fold, FoldedDisjunct
from belief_journal.core.gate import audience
from belief_journal.core.spans import DAWN, Spans, end_of, subtract
from belief_journal.core.stored import BLANK

LINKS = 3
"""How many sides of one tangle a claim is set against."""

Follows = Callable[[FoldedDisjunct], object]


def rank(disjunct: FoldedDisjunct) -> tuple[int, int]:
    """The lowest stands for its tangle: it stays open the longest, and then is the oldest."""
    return -end_of(disjunct.overlap), disjunct.header.seq


def walk(fold: Fold, start: Iterable[FoldedClass], follows: Follows) -> Iterator[FoldedDisjunct]:
    """Each `disjoin` that can be reached from some classes, nearest first."""
    sides = list(start)
    seen, met = {side.id for side in sides}, set[str]()
    for side in sides:
        for disjunct in fold.disjuncts(side):
            header = disjunct.header
            if header.kind == kinds.DISJOIN and header.id not in met and follows(disjunct):
                met.add(header.id)
                yield disjunct
                sides += [other for other in disjunct.sides if other.id not in seen]
                seen.update(other.id for other in disjunct.sides)


def tangle(fold: Fold, disjunct: FoldedDisjunct, follows: Follows) -> list[FoldedDisjunct]:
    """The disjuncts that are reviewed with this one, by `rank`. A contest stands alone."""
    if disjunct.header.kind != kinds.DISJOIN:
        return [disjunct]
    return sorted(walk(fold, disjunct.sides, follows), key=rank)


def leads(fold: Fold, disjunct: FoldedDisjunct) -> bool:
    """Whether the queue and the index list it. It does not depend on the clock."""
    if not disjunct.overlap or disjunct.header.kind != kinds.DISJOIN:
        return bool(disjunct.overlap)
    end = end_of(disjunct.overlap)
    lasting = walk(fold, disjunct.sides, lambda other: end_of(other.overlap) >= end)
    return not any(rank(other) < rank(disjunct) for other in lasting)


def near(fold: Fold, classes: Iterable[FoldedClass], after: int = DAWN) -> list[FoldedDisjunct]:
    """Every disjunct that a change to these classes may make lead, or stop leading."""
    own = [disjunct for folded in classes for disjunct in fold.disjuncts(folded)]
    sides = {side.id: side for disjunct in own for side in disjunct.sides}
    further = walk(fold, sides.values(), lambda other: other.is_open(after))
    return list({disjunct.header.id: disjunct for disjunct in (*own, *further)}.values())


def crowd(fold: Fold, side: FoldedClass, links: Sequence[FoldedDisjunct]) -> set[str]:
    """The sides of a large tangle that stand against this one, whether or not a link says so."""
    thinned = {link.header.id for link in links if link.header.covers}
    pairs = [(first.id, second.id) for _, (first, second), _ in links]
    beside = [
        other for link in links if side.id in (s.id for s in link.sides) for other in link.sides
    ]
    found = {
        s.id for link in walk(fold, beside, lambda d: d.header.id in thinned) for s in link.sides
    }
    # The first few sides came before any link was left out.
    ties = Counter(a for pair in pairs for a, b in (pair, pair[::-1]) if b in found)
    found |= {other for other, count in ties.items() if count >= LINKS}
    return found if side.id in found else set()


def worth_linking(
    fold: Fold, own: FoldedClass, doubts: Sequence[tuple[FoldedClass, Spans]]
) -> list[FoldedClass]:
    """The rivals to set a class against: `LINKS` of them, and any that those do not lead to.

    Every rival with other readers is linked, so that no doubt or new link hangs on a hidden claim.
    """
    alike = [doubt for doubt in doubts if same_readers(fold, own, doubt[0])]
    return [*_links(fold, own, alike), *(doubt[0] for doubt in doubts if doubt not in alike)]


def same_readers(fold: Fold, *sides: FoldedClass) -> bool:
    bodies = (fold.source.body(node.header.id) for side in sides for node in side.members[-1:])
    return len({audience((body or BLANK).tags) for body in bodies}) == 1


def _links(
    fold: Fold, own: FoldedClass, doubts: Sequence[tuple[FoldedClass, Spans]]
) -> list[FoldedClass]:
    disjoined = (d for d in fold.disjuncts(own) if d.overlap and d.header.kind == kinds.DISJOIN)
    others = (side for disjunct in disjoined for side in disjunct.sides if side.id != own.id)
    linked = {side.id for side in others if same_readers(fold, own, side)}
    at_hand = {own.id, *linked, *(rival.id for rival, _ in doubts)}
    chosen: list[tuple[FoldedClass, Spans]] = []
    reached: dict[tuple[tuple[int, int], ...], set[str]] = {}

    def reach(when: Spans) -> set[str]:
        """A way round counts only if it is open for as long as the link would be."""

        def follows(disjunct: FoldedDisjunct) -> bool:
            inside = all(side.id in at_hand for side in disjunct.sides)
            return inside and not subtract(when, disjunct.overlap)

        if (key := tuple(when)) not in reached:
            start = [own, *(rival for rival, spans in chosen if not subtract(when, spans))]
            reached[key] = {side.id for found in walk(fold, start, follows) for side in found.sides}
        return reached[key]

    # Linking to the newest leaves no side that many others depend on.
    for rival, when in sorted(doubts, key=lambda doubt: -doubt[0].nodes[-1].header.seq):
        if len(linked) + len(chosen) < LINKS or rival.id not in reach(when):
            chosen.append((rival, when))
            reached.clear()
    return [rival for rival, _ in chosen]
