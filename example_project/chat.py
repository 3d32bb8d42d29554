"""A chat agent that recalls before each reply and captures after it.

    python manage.py chat Dana

Without ANTHROPIC_API_KEY there is no model, so it answers with what it would have told one.
"""

from __future__ import annotations

from typing import Any
from uuid import uuid4

from anthropic import Anthropic

from belief_journal import Journal, conf
from belief_journal.tools import Toolbox

SYSTEM = "You are a support agent, talking with {user}. Be brief. What you remember follows."
MOST_TOOL_ROUNDS = 5


class Chat:
    def __init__(self, journal: Journal, user: str, client: Anthropic | None) -> None:
        self.journal, self.user, self.client = journal, user, client
        self.said: list[dict[str, Any]] = []
        self.conversation_id = uuid4().hex

    def reply(self, text: str) -> str:
        memory = self.journal.context(text, subject=self.user).text
        answer = self._ask(self.client, memory, text) if self.client else memory
        self.said.append({"role": "user", "content": text})
        if self.client:
            self.said.append({"role": "assistant", "content": answer})
        # Only the user's messages are stored, and each only once. The agent's are their context.
        named = [m | {"name": self.user} if m["role"] == "user" else m for m in self.said]
        self.journal.capture_messages(named, conversation_id=self.conversation_id)
        self.journal.reconcile()  # With a Celery worker running, leave this out.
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
