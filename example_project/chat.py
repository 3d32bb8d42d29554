"""A chat agent that recalls before each reply and captures after it.

    python manage.py chat Dana

Without ANTHROPIC_API_KEY there is no model, so it answers with what it would have told one.
"""

from __future__ import annotations

from typing import Any
from uuid import uuid4

from anthropic import Anthropic

from belief_journal import Journal, TurnContext, WindowTurn, conf
from belief_journal.tools import Toolbox

SYSTEM = "You are a support agent, talking with {user}. Be brief. What you remember follows."
MOST_TOOL_ROUNDS = 5


class Chat:
    def __init__(self, journal: Journal, user: str, client: Anthropic | None) -> None:
        self.journal, self.user, self.client = journal, user, client
        self.said: list[dict[str, Any]] = []
        self.conversation_id = uuid4().hex

    def reply(self, text: str) -> str:
        # The name brings in what is known of the user even where no other word matches.
        memory = self.journal.sheet(f"{self.user} {text}").to_prompt(max_chars=2000)
        answer = self._ask(self.client, memory, text) if self.client else memory
        self._capture(text)
        self.said += [{"role": "user", "content": text}, {"role": "assistant", "content": answer}]
        return answer or "(Nothing remembered about that.)"

    def _ask(self, client: Anthropic, memory: str, text: str) -> str:
        toolbox = Toolbox(self.journal)
        messages: list[Any] = [*self.said, {"role": "user", "content": text}]
        for _ in range(MOST_TOOL_ROUNDS):
            reply = client.messages.create(
                model=conf.settings().ANTHROPIC_MODEL,
                max_tokens=1024,
                system=f"{SYSTEM.format(user=self.user)}\n{memory}",
                tools=toolbox.definitions(),
                messages=messages,
            )
            if not (results := toolbox.tool_results(reply)):
                break
            messages.append({"role": "assistant", "content": reply.content})
            messages.append({"role": "user", "content": results})
        return "".join(block.text for block in reply.content if block.type == "text") or "Done."

    def _capture(self, text: str) -> None:
        """Only the user's words: the agent's own would feed its memory back to itself."""
        window = [
            WindowTurn(str(index), self.user if m["role"] == "user" else "assistant", m["content"])
            for index, m in enumerate(self.said)
            if self.client or m["role"] == "user"
        ]
        self.journal.capture(
            text,
            turn_id=f"{self.conversation_id}:{len(self.said)}",
            context=TurnContext(speaker=self.user, window=window),
        )
        self.journal.reconcile()  # With a Celery worker running, leave this out.
