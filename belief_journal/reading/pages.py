"""Cuts a selection to one page, with each claim beside the other sides of its disjunct."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from belief_journal.core.claim import Claim
from belief_journal.core.view import View
from belief_journal.reading.cursor import Cursor
from belief_journal.reading.request import Request
from belief_journal.reading.selection import Pick, Selection
from belief_journal.search import documents

Group = tuple[Pick, list[Claim]]


def with_sides(view: View, picks: Iterable[Pick]) -> Iterator[Group]:
    """Each pick with the claims that it brings. It brings none if it came with an earlier one."""
    seen: set[str] = set()
    for pick in picks:
        brought = pick.claim.uncertain and pick.claim.entry_id not in seen
        sides = view.with_sides(pick.claim) if brought else [pick.claim]
        yield pick, [side for side in sides if side.entry_id not in seen]
        seen.update(side.entry_id for side in sides)


def page_of(selection: Selection, request: Request) -> tuple[list[Group], Cursor | None]:
    """The page that was asked for, and where the next begins if there may be one."""
    view, picks = selection.view, selection.picks
    earlier = request.cursor
    passed = earlier.passed if earlier else 0
    groups: list[Group] = []
    room = request.limit
    for position, group in enumerate(with_sides(view, picks)):
        if room <= 0:
            break
        if position >= passed:
            groups.append(group)
            room -= len(group[1])
    cursor = None
    if request.limit and (room <= 0 or len(groups) >= request.limit or selection.cut_short):
        last = groups[-1][0].document if groups else documents.sortable(view.at + 1)
        cursor = Cursor(
            request=request.digest,
            known_at=min(view.fold.known_at, selection.snapshot.state.now),
            as_of=view.at,
            now=selection.now,
            breadth=earlier.breadth if earlier else request.limit,
            below=b"" if selection.is_search else last[documents.SORT_KEY],
            passed=passed + len(groups) if selection.is_search else 0,
            weights=list(selection.weights.values()),
        )
    return sorted(groups, key=lambda group: -group[0].score), cursor
