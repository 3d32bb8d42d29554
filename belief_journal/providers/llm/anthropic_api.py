"""Anthropic's Messages API, also on Bedrock and Vertex through the host's own client."""

from __future__ import annotations

from typing import Any

from belief_journal.providers.llm.transport import Completion, Ending, Request, Transport

_ENDINGS: dict[str, Ending] = {"end_turn": "whole", "max_tokens": "cut", "refusal": "refused"}


class AnthropicTransport(Transport):
    sdk = "anthropic"

    def connect(self, arguments: dict[str, Any]) -> Any:
        import anthropic  # Takes over a second, which only hosts that use it should pay.

        return anthropic.Anthropic(**arguments)

    def send(self, client: Any, request: Request) -> Any:
        effort = {"effort": self.options.effort} if self.options.effort else {}
        return client.messages.create(
            model=self.model,
            max_tokens=request.max_tokens,
            system=[
                {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
            ],
            messages=[{"role": "user", "content": request.data}],
            output_config={"format": {"type": "json_schema", "schema": request.schema}, **effort},
        )

    def read(self, response: Any) -> Completion:
        used = response.usage
        cached = (used.cache_creation_input_tokens or 0) + (used.cache_read_input_tokens or 0)
        return Completion(
            "".join(block.text for block in response.content if block.type == "text"),
            _ENDINGS.get(response.stop_reason, "unfinished"),
            int(used.input_tokens + cached),
            int(used.output_tokens),
        )
