"""Takes the secrets out of a turn and its window, before either is stored or sent anywhere."""

from __future__ import annotations

from msgspec.structs import replace

from belief_journal.core.turns import Turn
from belief_journal.inputs import fields
from belief_journal.language.sentences import sentence_spans

_LEAD_IN = 160


def screened(turn: Turn) -> tuple[Turn, dict[int, str]]:
    """The turn with its secret sentences blanked out, and their rules by where they start.

    Blanking keeps every other sentence at its offsets.
    """
    window, previous = [], ""
    for earlier in turn.window:
        previous, broken = _without_secrets(earlier.text, previous)
        window.append(replace(earlier, text=previous.strip()) if broken else earlier)
    clean, broken = _without_secrets(turn.text, previous)
    return replace(turn, text=clean, window=tuple(window)), broken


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
        else:
            before = f"{before} {sentence}"[-_LEAD_IN:]
    clean = "".join([*pieces, text[position:]])
    # A secret that spans several sentences cannot be told from the rest.
    if rule := broken_rule(clean):
        return " " * len(text), {start: broken.get(start, rule) for start, _ in spans}
    return clean, broken
