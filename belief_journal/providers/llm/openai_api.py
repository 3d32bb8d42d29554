"""OpenAI's Chat Completions and Embeddings APIs, which many other servers speak too."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from belief_journal.providers.errors import Outage, ProviderDown, ProviderUnavailable
from belief_journal.providers.llm.transport import Completion, Ending, Request, Transport

_ENDINGS: dict[str, Ending] = {"stop": "whole", "length": "cut", "content_filter": "refused"}
_TEXTS_PER_CALL = 64
_MOST_CHARACTERS = 2000
_SECONDS_FOR_ONE_TEXT = 5
"""A search waits for this."""
_SECONDS_FOR_MANY_TEXTS = 30


class OpenAITransport(Transport):
    sdk = "openai"

    def __init__(self, role: str) -> None:
        if find_spec("openai") is None:
            raise ImproperlyConfigured(
                f"BELIEF_JOURNAL[{role!r}] needs OpenAI's SDK. "
                "Install django-belief-journal[openai]."
            )
        super().__init__(role)

    def connect(self, arguments: dict[str, Any]) -> Any:
        import openai

        if "base_url" in arguments and not os.environ.get("OPENAI_API_KEY"):
            # The SDK insists on a key, and a server of one's own often has none.
            arguments = {"api_key": "none", **arguments}
        return openai.OpenAI(**arguments)

    def send(self, client: Any, request: Request) -> Any:
        effort = {"reasoning_effort": self.options.effort} if self.options.effort else {}
        return client.chat.completions.create(
            model=self.model,
            max_completion_tokens=request.max_tokens,
            messages=[
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.data},
            ],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": request.schema},
            },
            **effort,
        )

    def read(self, response: Any) -> Completion:
        choice, used = response.choices[0], response.usage
        ending = _ENDINGS.get(choice.finish_reason, "unfinished")
        return Completion(
            str(choice.message.content or ""),
            "refused" if choice.message.refusal else ending,
            int(used.prompt_tokens) if used else 0,
            int(used.completion_tokens) if used else 0,
        )


class OpenAIEmbedder:
    """Asks `EMBEDDER_MODEL` for vectors."""

    def __init__(self) -> None:
        self._transport = OpenAITransport("EMBEDDER")
        self._outage = Outage()
        self.name = self._transport.name

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        size = self._transport.options.batch_size or _TEXTS_PER_CALL
        cut = [text[:_MOST_CHARACTERS] or " " for text in texts]  # The API refuses an empty one.
        return [v for at in range(0, len(cut), size) for v in self._embed(cut[at : at + size])]

    def _embed(self, texts: list[str]) -> list[list[float]]:
        self._outage.check()
        seconds = _SECONDS_FOR_ONE_TEXT if len(texts) == 1 else _SECONDS_FOR_MANY_TEXTS
        try:
            response = self._transport.call(
                lambda client: client.embeddings.create(
                    model=self._transport.model, input=texts, encoding_format="float"
                ),
                time.monotonic() + seconds,
                on_timeout=lambda: self._outage.begin(
                    ProviderDown(f"{self.name} did not answer in time.")
                ),
            )
        except ProviderDown as error:
            raise self._outage.begin(error) from None
        vectors = {item.index: item.embedding for item in response.data}
        if vectors.keys() != set(range(len(texts))):
            raise ProviderUnavailable(f"{self.name} did not give one vector for each text.")
        return [vectors[index] for index in range(len(texts))]
