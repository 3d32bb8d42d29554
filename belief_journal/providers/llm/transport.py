"""What every vendor's transport shares: its settings, its client, time limits and retries."""

from __future__ import annotations

import json
import os
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import msgspec
from django.core.exceptions import ImproperlyConfigured

from belief_journal import conf
from belief_journal.interruptions import pass_on
from belief_journal.providers import usage
from belief_journal.providers.errors import ProviderDown, ProviderUnavailable
from belief_journal.providers.llm.schemas import schema_of

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=msgspec.Struct)
Ending = Literal["whole", "cut", "refused", "unfinished"]

# The lease is renewed before each call, and the worker still has to write what it learned.
_SHARE_OF_LEASE = 2 / 3
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 5
"""A longer one is not slept through, since other journals wait for the worker."""
_LONGEST_RETRY_AFTER = 3600
_PASSING_STATUSES = (408, 409, 429)
_STATUSES_OF_ONE_REQUEST = (400, 413, 422)
_TOKENS_TO_THINK = (4096, 16_384, 48_000)
"""A model's reasoning counts towards its limit. Each reply that is cut moves on to the next."""
_CHARACTERS_PER_TOKEN = 3
_NO_CREDIT = re.compile(r"credit balance|insufficient_quota|billing|usage limit|spend limit")
_ADVICE = {
    401: "Check the API key.",
    403: "Check what the API key may use.",
    404: "Check the model's name and the base_url.",
}


class Options(msgspec.Struct):
    """The options that are read here. All others are arguments for the SDK's client."""

    model: str | None = None
    effort: str | None = None
    client: Any = None
    batch_size: conf.Count | None = None
    max_tokens: conf.Count | None = None
    max_retries: int = 2
    timeout: Any = None


class Request(NamedTuple):
    system: str
    data: str
    schema: dict[str, Any]
    max_tokens: int


class Completion(NamedTuple):
    text: str
    ending: Ending
    input_tokens: int
    output_tokens: int


class Transport(ABC):
    """One vendor's API, as set up for one of `JUDGE`, `RESOLVER` and `EMBEDDER`."""

    sdk: ClassVar[str]
    """The SDK's module, which is also the vendor's name in the settings."""

    def __init__(self, role: str) -> None:
        settings, vendor = conf.settings(), self.sdk.upper()
        self._source = f"BELIEF_JOURNAL's {vendor}_OPTIONS and {role}_OPTIONS"
        own = getattr(settings, f"{role}_OPTIONS")
        shared = dict(getattr(settings, f"{vendor}_OPTIONS"))
        if own.keys() - set(Options.__struct_fields__):
            shared.pop("client", None)  # Or it would ignore this provider's own base_url.
        if role == "EMBEDDER":
            shared.pop("model", None)
        given = shared | own
        try:
            self.options = msgspec.convert(given, Options)
        except msgspec.ValidationError as error:
            raise ImproperlyConfigured(f"{self._source}: {error}") from None
        self._arguments = {k: v for k, v in given.items() if k not in Options.__struct_fields__}
        setting = "EMBEDDER_MODEL" if role == "EMBEDDER" else f"{vendor}_MODEL"
        self.model: str = self.options.model or getattr(settings, setting)
        if not self.model:
            raise ImproperlyConfigured(f"BELIEF_JOURNAL[{setting!r}] must name the {role}'s model.")
        self.name = f"{self.sdk}:{self.model}"
        self._clients: dict[int, Any] = {}
        self._cuts = 0

    @abstractmethod
    def connect(self, arguments: dict[str, Any]) -> Any:
        """The SDK's client."""

    @abstractmethod
    def send(self, client: Any, request: Request) -> Any:
        """The SDK's response."""

    @abstractmethod
    def read(self, response: Any) -> Completion: ...

    def ask(self, system: str, data: object, reply: type[ReplyT], *, tokens: int) -> ReplyT:
        """The model's reply, which should take at most `tokens`. Callers check what it says.

        `data` goes as one JSON document, apart from the fixed instructions in `system`. So no
        text in it can leave its string, and the vendor can cache the instructions.
        """
        deadline = time.monotonic() + conf.settings().LEASE_SECONDS * _SHARE_OF_LEASE
        document = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        for _ in range(2):
            limit = self._limit(tokens)
            completion = self._complete(
                Request(system, document, schema_of(reply), limit), deadline
            )
            if completion.ending == "cut":
                self._cuts = min(self._cuts + 1, len(_TOKENS_TO_THINK) - 1)
            if completion.ending != "cut" or self._limit(tokens) <= limit:
                break
        if completion.ending == "whole":
            # The decoder's error may quote the reply, so it must not be the context of ours.
            with suppress(msgspec.DecodeError, RecursionError, TypeError, UnicodeError):
                return msgspec.json.decode(completion.text, type=reply)
        problem = {
            "whole": "was not the JSON that was asked for",
            "cut": "was cut short",
            "refused": "was a refusal",
            "unfinished": "did not finish",
        }[completion.ending]
        raise ProviderUnavailable(f"The reply of {self.name} {problem}.")

    def _limit(self, tokens: int) -> int:
        wanted = tokens + _TOKENS_TO_THINK[self._cuts]
        return min(wanted, self.options.max_tokens or wanted)

    def _complete(self, request: Request, deadline: float) -> Completion:
        # A server bills for a call whose reply never arrives, and may have used the whole limit.
        sent = len(request.system + request.data) // _CHARACTERS_PER_TOKEN
        response = self.call(
            lambda client: self.send(client, request),
            deadline,
            on_timeout=lambda: usage.report_tokens(sent, request.max_tokens),
        )
        try:
            completion = self.read(response)
        except (AttributeError, IndexError, TypeError, ValueError):
            completion = Completion("", "whole", 0, 0)
        usage.report_tokens(
            completion.input_tokens or sent,
            completion.output_tokens or len(completion.text) // _CHARACTERS_PER_TOKEN,
        )
        return completion

    def call(
        self,
        send: Callable[[Any], T],
        deadline: float,
        on_timeout: Callable[[], object] | None = None,
    ) -> T:
        """Gives `send` the client, again after a passing failure, until the deadline."""
        # The SDKs' own retries obey a Retry-After, however far past the lease it reaches.
        client, sdk = self._client(), import_module(self.sdk)
        retries, backoff = self.options.max_retries, _FIRST_PAUSE
        while True:
            timeout = self._timeout(sdk, max(deadline - time.monotonic(), 0.1))
            try:
                return send(client.with_options(max_retries=0, timeout=timeout))
            except Exception as error:
                pass_on(error)
                if on_timeout and isinstance(error, sdk.APITimeoutError):
                    on_timeout()
                failure, pause = self._diagnose(sdk, error, backoff)
            if pause is None or retries <= 0 or time.monotonic() + pause >= deadline:
                raise failure
            time.sleep(pause)
            retries, backoff = retries - 1, backoff * 2

    def _timeout(self, sdk: Any, left: float) -> Any:
        """The host's timeout, as seconds or as the SDK's `Timeout`, cut to the time left."""
        given = self.options.timeout
        parts = (given if hasattr(given, "as_dict") else sdk.Timeout(given)).as_dict()
        return sdk.Timeout(**{name: min(part or left, left) for name, part in parts.items()})

    def _diagnose(
        self, sdk: Any, error: Any, backoff: float
    ) -> tuple[ProviderUnavailable, float | None]:
        """What went wrong, without the error's own text, and the pause before another try."""
        if isinstance(error, sdk.APITimeoutError):
            return ProviderUnavailable(f"{self.name} did not answer in time."), backoff
        if isinstance(error, sdk.APIConnectionError):
            return ProviderDown(f"{self.name} could not be reached."), backoff
        if not isinstance(error, sdk.APIStatusError):
            problem = f"The request to {self.name} failed with {type(error).__name__}."
            return ProviderDown(f"{problem} Check the API key, and {self._source}."), None
        status = error.status_code
        problem = f"{self.name} answered HTTP {status} ({_identify(error)})."
        if status == 402 or (status in (400, 429) and _NO_CREDIT.search(str(error.body).lower())):
            return ProviderDown(f"{problem} The account is out of credit or over its limit."), None
        if status in _STATUSES_OF_ONE_REQUEST:
            self._cuts = 0  # A raised limit may be more than this model allows.
            advice = "Check that it takes JSON schemas, and its effort, max_tokens and batch_size."
            return ProviderUnavailable(f"{problem} {advice}"), None
        if status < 500 and status not in _PASSING_STATUSES:
            return ProviderDown(f"{problem} {_ADVICE.get(status, f'Check {self._source}.')}"), None
        wait = _retry_after(error.response.headers.get("retry-after"))
        pause = backoff if wait is None else wait if wait <= _LONGEST_PAUSE else None
        return ProviderDown(problem, wait or 0), pause

    def _client(self) -> Any:
        """One client a process, since a forked worker must not share its parent's connections."""
        if (pid := os.getpid()) not in self._clients:
            try:
                own = conf.instance("client", self.options.client)
                client = own() if callable(own) else own or self.connect(self._arguments)
            except Exception as error:
                pass_on(error)
                raise ProviderDown(f"{self._source}: {error}") from None
            self._clients[pid] = client
        return self._clients[pid]


def _identify(error: Any) -> str:
    """The error's type and request id, which a vendor's support asks for. Neither is free text."""
    body = error.body if isinstance(error.body, dict) else {}
    inner = body["error"] if isinstance(body.get("error"), dict) else body
    headers = error.response.headers
    named = {
        "type": inner.get("type"),
        "code": inner.get("code"),
        "request id": headers.get("request-id") or headers.get("x-request-id"),
    }
    codes = (f"{k} {v}" for k, v in named.items() if v and re.fullmatch(r"[\w.-]{1,80}", str(v)))
    return ", ".join(codes) or type(error).__name__


def _retry_after(header: str | None) -> float | None:
    """The header gives either seconds or a date."""
    try:
        seconds = float(header or "")
    except ValueError:
        try:
            seconds = parsedate_to_datetime(header or "").timestamp() - time.time()
        except ValueError:
            return None
    return min(max(0.0, seconds), _LONGEST_RETRY_AFTER)
