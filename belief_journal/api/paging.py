"""Pages of a list. The cursor is the last item's position, so writes never shift a page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

import msgspec
from rest_framework.request import Request

from belief_journal.api.shapes import Fields

T = TypeVar("T")

SIZE = 100
Limit = Annotated[int, msgspec.Meta(ge=1, le=1000, description="The most results on a page.")]
After = Annotated[int, msgspec.Meta(ge=0, description="The cursor: a `seq`. `next` sets it.")]


class Paged(Fields, kw_only=True):
    after: After = 0
    limit: Limit = SIZE


class Page(msgspec.Struct, Generic[T]):
    results: Sequence[T]
    next: Annotated[str | None, msgspec.Meta(description="The next page's URL, if there is one.")]


def page(
    request: Request,
    items: Sequence[T],
    limit: int,
    position: Callable[[T], int | str],
    cursor: str = "after",
) -> Page[T]:
    """`items` begin after the cursor, and run past `limit` if there is another page."""
    # Items that share a position stay together, or the cursor would skip some.
    while limit < len(items) and position(items[limit]) == position(items[limit - 1]):
        limit += 1
    if len(items) <= limit:
        return Page(items, None)
    query = request.query_params.copy()
    query[cursor] = str(position(items[limit - 1]))
    path = request.get_full_path().partition("?")[0]
    return Page(items[:limit], request.build_absolute_uri(f"{path}?{query.urlencode()}"))
