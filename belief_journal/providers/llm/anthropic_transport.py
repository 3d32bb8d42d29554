"""One structured question to Anthropic's API, shared by the judge and the resolver."""

from __future__ import annotations

import json
import os
import time
from typing import TYPE_CHECKING, Any

from belief_journal import conf
from belief_journal.exceptions import JournalError
from belief_journal.interruptions import pass_on
from belief_journal.providers import usage

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message

# A reconciler asks twice under one lease, and still has to write what it learned.
_SHARE_OF_LEASE = 1 / 3
_DEFAULT_RETRIES = 2
_FIRST_PAUSE = 0.5
_PASSING_STATUSES = frozenset({408, 409, 429})


class ProviderUnavailable(JournalError):
    """A provider gave no usable answer. The message never holds stored text or the reply."""


def object_schema(**properties: Any) -> dict[str, Any]:
    """The JSON schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def ask(system: str, data: object, schema: dict[str, Any], *, max_tokens: int) -> Any:
    """The model's reply as parsed JSON. Callers check it against what they asked.

    `data` goes as one JSON document, apart from the instructions in `system`, so no text in it
    can leave its string. Tries and pauses together get a third of `LEASE_SECONDS`.
    """
    message = _send(
        model=conf.settings().ANTHROPIC_MODEL,
        max_tokens=max_tokens,
        system=system,
        messages=[{"role": "user", "content": json.dumps(data, ensure_ascii=False)}],
        output_config={"format": {"type": "json_schema", "schema": schema}},
    )
    try:
        usage.report_tokens(int(message.usage.input_tokens), int(message.usage.output_tokens))
        if message.stop_reason == "end_turn":
            return json.loads(next(b.text for b in message.content if b.type == "text"))
        problem = {"refusal": "was a refusal", "max_tokens": "was cut short"}.get(
            str(message.stop_reason), "did not finish"
        )
    except (AttributeError, RecursionError, StopIteration, TypeError, ValueError):
        problem = "held no JSON"
    # Raised out here so that the decoder's error, which holds the reply, is not its context.
    raise ProviderUnavailable(f"Anthropic's reply {problem}.")


def _send(**request: Any) -> Message:
    # The SDK's own retries obey any Retry-After, however far past the lease it reaches.
    client = _client(os.getpid())
    options = conf.settings().ANTHROPIC_OPTIONS
    left = conf.settings().LEASE_SECONDS * _SHARE_OF_LEASE
    deadline = time.monotonic() + left
    retries = options.get("max_retries", _DEFAULT_RETRIES)
    backoff = _FIRST_PAUSE
    while True:
        try:
            timeout = min(options.get("timeout") or left, left)
            message: Message = client.messages.create(**request, timeout=timeout)
        except Exception as error:
            pass_on(error)
            problem, pause = _diagnose(error, backoff)
        else:
            return message
        left = deadline - time.monotonic() - (pause or 0)
        if pause is None or retries <= 0 or left <= 0:
            raise ProviderUnavailable(problem)
        time.sleep(pause)
        retries -= 1
        backoff *= 2


def _diagnose(error: Exception, backoff: float) -> tuple[str, float | None]:
    """What went wrong, without the error's own text, and the pause before a retry could help."""
    import anthropic

    if isinstance(error, anthropic.APITimeoutError):
        return "Anthropic did not answer in time.", backoff
    if isinstance(error, anthropic.APIConnectionError):
        return "Anthropic could not be reached.", backoff
    advice = "Check ANTHROPIC_API_KEY, and BELIEF_JOURNAL's ANTHROPIC_OPTIONS and ANTHROPIC_MODEL."
    if not isinstance(error, anthropic.APIStatusError):
        return f"The request to Anthropic failed with {type(error).__name__}. {advice}", None
    problem = f"Anthropic answered HTTP {error.status_code}."
    if error.status_code < 500 and error.status_code not in _PASSING_STATUSES:
        return f"{problem} {advice}", None
    try:
        return problem, max(0.0, float(error.response.headers["retry-after"]))
    except (KeyError, ValueError):
        return problem, backoff


@conf.from_settings
def _client(pid: int) -> Anthropic:
    """One client a process, since a forked worker must not share its parent's connections."""
    import anthropic  # Takes over a second, which only hosts that use it should pay.

    try:
        return anthropic.Anthropic(**{**conf.settings().ANTHROPIC_OPTIONS, "max_retries": 0})
    except (anthropic.AnthropicError, TypeError, ValueError) as error:
        raise ProviderUnavailable(f"BELIEF_JOURNAL['ANTHROPIC_OPTIONS']: {error}") from None
