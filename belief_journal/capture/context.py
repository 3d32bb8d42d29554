"""Who said a turn, when, where, and after what."""

from __future__ import annotations

import logging
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from belief_journal.core.spans import to_datetime
from belief_journal.core.turns import Turn, WindowTurn
from belief_journal.exceptions import InvalidEntry
from belief_journal.inputs import fields
from belief_journal.inputs.instants import Instant, read_instant
from belief_journal.language.sentences import MEMORY_BLOCK, sentence_spans
from belief_journal.store.server import server

logger = logging.getLogger("belief_journal")

WINDOW_MAX_TURNS = 8
WINDOW_MAX_CHARS = 4_000
MAX_TURN_TEXT = 100_000
_NOW: Any = object()


@dataclass(frozen=True, init=False)
class TurnContext:
    """The header of a turn. `window` holds the turns before it, oldest first.

    `captured_at` defaults to now. None, NaN or infinity also mean now, and log a warning.
    """

    speaker: str | None
    captured_at: datetime
    timezone: str
    window: tuple[WindowTurn, ...]

    def __init__(
        self,
        speaker: str | None = None,
        captured_at: Instant | None = _NOW,
        timezone: str = "UTC",
        window: Sequence[WindowTurn | Mapping[str, Any]] | None = (),
    ) -> None:
        if not isinstance(window, list | tuple | None):
            raise InvalidEntry("window", f"must be a list of turns, not {type(window).__name__}.")
        vars(self).update(
            speaker=_speaker("speaker", speaker),
            captured_at=_instant(captured_at),
            timezone=_zone(timezone),
            window=tuple(_window_turn(f"window[{i}]", turn) for i, turn in enumerate(window or ())),
        )

    @classmethod
    def now(cls) -> TurnContext:
        """For a caller that knows nothing of the turn: no speaker, no window, UTC."""
        return cls()

    def bounded_window(self) -> tuple[tuple[WindowTurn, ...], bool]:
        """The latest turns that fit the limits, and whether anything was left out."""
        kept: list[WindowTurn] = []
        room = WINDOW_MAX_CHARS
        for turn in reversed(self.window[-WINDOW_MAX_TURNS:]):
            if len(turn.text) > room:
                # A long last turn would otherwise leave nothing to resolve against.
                if not kept and (tail := _last_sentences(turn.text, room)):
                    return (WindowTurn(turn.turn_id, turn.speaker, tail),), True
                break
            kept.append(turn)
            room -= len(turn.text)
        return tuple(reversed(kept)), len(kept) < len(self.window)


def turn_of(turn_id: str, text: str, context: object) -> Turn:
    """The turn under its header, with the window bounded."""
    context = TurnContext.now() if context is None else context
    if not isinstance(context, TurnContext):
        raise InvalidEntry("context", f"must be a TurnContext, not {type(context).__name__}.")
    window, truncated = context.bounded_window()
    return Turn(
        turn_id=turn_id,
        text=_without_memory(text),
        captured_at=context.captured_at,
        speaker=context.speaker,
        timezone=context.timezone,
        window=tuple(replace(said, text=_without_memory(said.text)) for said in window),
        window_truncated=truncated,
    )


def _without_memory(text: str) -> str:
    """Blanks out what the journal itself wrote for a prompt. All else keeps its offsets."""
    return re.sub(MEMORY_BLOCK, lambda block: " " * len(block[0]), text, flags=re.DOTALL)


def _last_sentences(text: str, room: int) -> str:
    return next(
        (text[start:] for start, _ in sentence_spans(text) if len(text) - start <= room), ""
    )


def _speaker(field: str, value: object) -> str | None:
    speaker = fields.optional(field, value)
    return speaker and speaker.strip()


def _instant(value: object) -> datetime:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        logger.warning("A turn's captured_at was %s, so the current time is used.", value)
        value = _NOW
    moment = to_datetime(server().now() if value is _NOW else read_instant("captured_at", value))
    if not 1000 <= moment.year <= 9000:
        raise InvalidEntry("captured_at", f"nothing was said in the year {moment.year}.")
    return moment


def _zone(value: object) -> str:
    name = fields.plain("timezone", value.key if isinstance(value, ZoneInfo) else value, 64)
    try:
        ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise InvalidEntry(
            "timezone", f"{name!r} is not an IANA time zone, such as 'America/Los_Angeles'."
        ) from None
    return name


def _window_turn(field: str, turn: object) -> WindowTurn:
    if isinstance(turn, Mapping):
        turn = WindowTurn(turn.get("turn_id", ""), turn.get("speaker"), turn.get("text", 0))
    if not isinstance(turn, WindowTurn):
        raise InvalidEntry(field, f"must be a WindowTurn, not {type(turn).__name__}.")
    blank = isinstance(turn.text, str) and not turn.text.strip()
    return WindowTurn(
        fields.optional(f"{field}.turn_id", turn.turn_id) or "",
        _speaker(f"{field}.speaker", turn.speaker),
        "" if blank else fields.plain(f"{field}.text", turn.text, MAX_TURN_TEXT),
    )
