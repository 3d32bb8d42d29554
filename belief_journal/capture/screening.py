"""Takes the secrets out of a turn and its window, before either is stored or sent anywhere."""

from __future__ import annotations

from belief_journal.capture.context import TurnContext
from belief_journal.core.sentences import sentence_spans
from belief_journal.core.turns import Turn, WindowTurn
from belief_journal.writing import fields

_LEAD_IN = 120


def screened(turn_id: str, text: str, context: TurnContext) -> tuple[Turn, dict[int, str]]:
    """The turn with its secret sentences blanked out, and their rules by where they start.

    Blanking keeps every other sentence at its offsets.
    """
    bounded, truncated = context.bounded_window()
    window, previous = [], ""
    for earlier in bounded:
        clean, broken = _without_secrets(earlier.text, previous)
        window.append(
            WindowTurn(earlier.turn_id, earlier.speaker, clean.strip()) if broken else earlier
        )
        previous = clean
    clean, broken = _without_secrets(text, previous)
    turn = Turn(
        turn_id=turn_id,
        text=clean,
        captured_at=context.captured_at,
        speaker=context.speaker,
        timezone=context.timezone,
        window=tuple(window),
        window_truncated=truncated,
    )
    return turn, broken


def _without_secrets(text: str, previous_turn: str) -> tuple[str, dict[int, str]]:
    broken_rule = fields.firewall().broken_rule
    spans = sentence_spans(text)
    broken: dict[int, str] = {}
    pieces, position, before = [], 0, previous_turn.rstrip()[-_LEAD_IN:]
    for start, end in spans:
        sentence = text[start:end]
        rule = broken_rule(sentence)
        # "It's hunter2" is a secret only after "What is your password?".
        if not rule and before and not broken_rule(before):
            rule = broken_rule(f"{before} {sentence[:_LEAD_IN]}")
        if rule:
            broken[start] = rule
            pieces += [text[position:start], " " * len(sentence)]
            position = end
        before = sentence[-_LEAD_IN:]
    clean = "".join([*pieces, text[position:]])
    if rule := broken_rule(
        clean
    ):  # It spans several sentences, and none can be told from the rest.
        return " " * len(text), {start: broken.get(start, rule) for start, _ in spans}
    return clean, broken
