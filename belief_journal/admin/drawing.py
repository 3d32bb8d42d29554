"""Lays lanes out as a picture. Across is in percent and down in pixels, so it fits any width."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from django.utils import formats
from django.utils.html import strip_tags
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from belief_journal.admin.narrator import Narrator, Told
from belief_journal.core.fold import Status
from belief_journal.core.spans import FOREVER, to_datetime, to_micros
from belief_journal.reading.browse.timeline import Lane
from belief_journal.templatetags.belief_journal import local, when

LANE_HEIGHT = 48
"""As `--bj-lane` in timeline.css, which lays the labels out."""
_BAR_MIDDLE = 34
_THINNEST = 0.5
_MOST_TICKS = 6
_MINUTE = 60_000_000
_DRAWABLE = to_micros(datetime.fromisoformat("0002-01-01T00:00Z")), 253_370_000_000 * 10**6

# Translators: Django date formats for the axis of a timeline.
_UNITS: tuple[tuple[str, int, tuple[int, ...], Any], ...] = (
    ("minute", _MINUTE, (1, 5, 15, 30), _("H:i")),
    ("hour", 60 * _MINUTE, (1, 3, 6, 12), _("D H:i")),
    ("day", 1440 * _MINUTE, (1, 2, 7, 14), _("j M")),
    ("month", 43_830 * _MINUTE, (1, 2, 3, 6), _("M Y")),
    ("year", 525_960 * _MINUTE, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000), _("Y")),
)


class Bar(NamedTuple):
    style: str
    x: str
    width: str
    title: str


class Row(NamedTuple):
    told: Told
    y: int
    bars: list[Bar]
    repeats: list[str]


class Arrow(NamedTuple):
    x: str
    y1: int
    y2: int


class Picture(NamedTuple):
    rows: list[Row]
    arrows: list[Arrow]
    ticks: list[tuple[str, str]]
    now: str | None
    pending: bool
    height: int
    start: datetime
    end: datetime


class _Scale(NamedTuple):
    start: int
    end: int

    def percent(self, instant: int) -> float:
        return min(max((instant - self.start) / (self.end - self.start), 0), 1) * 100

    def x(self, instant: int) -> str:
        return f"{self.percent(instant):.2f}%"

    def shows(self, instant: int) -> bool:
        return self.start <= instant <= self.end


def draw(
    lanes: Sequence[Lane], narrator: Narrator, since: int | None, until: int | None
) -> Picture | None:
    """None if no lane reaches into the period."""
    lanes = [lane for lane in lanes if since is None or _spans(lane)[-1][2] >= since]
    if not lanes:
        return None
    now = narrator.browser.view.at
    scale = _scale(lanes, now, since, until)
    middles = {lane.class_id: i * LANE_HEIGHT + _BAR_MIDDLE for i, lane in enumerate(lanes)}
    rows = [
        Row(
            narrator.tell(lane.claim),
            middles[lane.class_id],
            list(_bars(lane, scale)),
            list(dict.fromkeys(scale.x(at) for at in lane.said[1:] if scale.shows(at))),
        )
        for lane in lanes
    ]
    arrows = [
        _arrow(scale.x(at), middles[lane.class_id], middles[winner])
        for lane in lanes
        for at, winner in lane.replaced
        if winner in middles and winner != lane.class_id and scale.shows(at)
    ]
    return Picture(
        rows,
        arrows,
        list(_ticks(scale)),
        scale.x(now) if scale.shows(now) else None,
        any(lane.pending and lane.status is Status.holds for lane in lanes),
        len(lanes) * LANE_HEIGHT,
        to_datetime(scale.start),
        to_datetime(scale.end),
    )


def _spans(lane: Lane) -> list[tuple[str, int, int]]:
    """Each with its style, by its end. One that was replaced as it began still gets a mark."""
    live = "pending" if lane.pending else "holds"
    styled = {
        live if lane.status is Status.holds else "held": lane.held,
        "outvoted": lane.outvoted,
        "retracted": lane.retracted,
        "disputed": lane.disputed,
    }
    found = [(style, start, end) for style, spans in styled.items() for start, end in spans]
    return sorted(found, key=lambda span: span[2]) or [("held", lane.start, lane.start)]


def _scale(lanes: Sequence[Lane], now: int, since: int | None, until: int | None) -> _Scale:
    instants = [at for lane in lanes for _, *ends in _spans(lane) for at in ends if at < FOREVER]
    instants += [at for lane in lanes for at in lane.said]
    first, last = min(instants) if since is None else since, max(instants)
    # The present is drawn too, unless it is so far off that it would squeeze the rest.
    if now - last <= max(last - first, _MINUTE) * 2 or last <= first:
        last = max(last, now)
    margin = max((last - first) // 25, _MINUTE)
    start = first - margin if since is None else since
    end = last + 2 * margin if until is None else until
    start = min(max(start, _DRAWABLE[0]), _DRAWABLE[1] - _MINUTE)
    return _Scale(start, max(min(end, _DRAWABLE[1]), start + 1))


def _bars(lane: Lane, scale: _Scale) -> Iterator[Bar]:
    for style, start, end in sorted(_spans(lane), key=lambda span: span[0] == "disputed"):
        if end >= scale.start and start <= scale.end:
            left = min(scale.percent(start), 100 - _THINNEST)
            width = max(scale.percent(end) - left, _THINNEST)
            text = gettext("%(start)s to %(end)s") if end < FOREVER else gettext("from %(start)s")
            title = text % {"start": _plain(start), "end": end < FOREVER and _plain(end)}
            yield Bar(style, f"{left:.2f}%", f"{width:.2f}%", title)


def _plain(instant: int) -> str:
    return strip_tags(when(to_datetime(instant)))


def _arrow(x: str, loser: int, winner: int) -> Arrow:
    """From the far edge of the loser's bar to the near edge of the winner's."""
    down = 1 if winner > loser else -1
    return Arrow(x, loser - 7 * down, winner - 9 * down)


def _ticks(scale: _Scale) -> Iterator[tuple[str, str]]:
    """Round times on the viewer's clock."""
    unit, step, pattern = next(
        (unit, step, pattern)
        for unit, length, steps, pattern in _UNITS
        for step in steps
        if (scale.end - scale.start) / (length * step) <= _MOST_TICKS
    )
    moment = local(to_datetime(scale.start)).replace(second=0, microsecond=0)
    for name, *_rest in _UNITS:
        least, value = int(name in ("day", "month")), getattr(moment, name)
        floor = value - (value - least) % step if name == unit else least
        # There is no year 0 to count from.
        part: dict[str, Any] = {name: floor or (step if name == "year" else 0)}
        moment = moment.replace(**part)
        if name == unit:
            break
    stride: dict[str, Any] = {f"{unit}s": step}
    while to_micros(moment) <= scale.end:
        if 3 < scale.percent(to_micros(moment)) < 97:
            yield scale.x(to_micros(moment)), formats.date_format(moment, str(pattern))
        try:
            moment += relativedelta(**stride)
        except (ValueError, OverflowError):
            return
