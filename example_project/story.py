"""The demo's story: two casual chats, sent through the HTTP API as any agent would send them."""

from __future__ import annotations

import json
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener


class Agent:
    def __init__(self, base: str, key: str) -> None:
        self.base = base
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.kept: dict[str, str] = {}
        self._opener = build_opener(ProxyHandler({}))

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            f"{self.base}{path}?{urlencode(query)}", data, self.headers, method=method
        )
        with self._opener.open(request, timeout=90) as response:
            return json.load(response)

    def chat(self, when: datetime, *texts: str) -> None:
        """Sends one conversation as it was typed, and prints what became of each sentence."""
        times = ((when + timedelta(minutes=n)).isoformat() for n in range(len(texts)))
        messages = [
            {"role": "user", "content": text, "captured_at": at}
            for text, at in zip(texts, times, strict=True)
        ]
        print(f"\n{when:%Y-%m-%d}")
        turns = self.call(
            "POST", "messages/", {"messages": messages, "conversation_id": f"{when:%F}"}
        )
        for text, turn in zip(texts, turns, strict=True):
            print(f"  > {text}")
            for entry in turn["entries"]:
                self.kept[entry["id"]] = entry["statement"]
                print(f"      kept     {entry['statement']}")
            for skip in turn["skipped"]:
                print(f"      skipped  {text[skip['start'] : skip['end']]}  [{skip['reason']}]")

    def believed(self, **query: Any) -> dict[str, Any]:
        sheet = self.call("GET", "sheet/", wait=60, **query)
        for warning in sheet["warnings"]:
            print(f"  ! {warning}")
        return {claim["entry_id"]: claim for claim in sheet["claims"]}


def show(title: str, claims: dict[str, Any]) -> None:
    print(f"\n{title}")
    for claim in reversed(claims.values()):
        marks = {
            f"said {claim['confirmations'] + 1} times": claim["confirmations"],
            "uncertain: waits for review": claim["uncertain"],
            "pending": claim["pending"],
        }
        notes = "; ".join(mark for mark, applies in marks.items() if applies)
        print(f"  - {claim['statement']}" + (f"  [{notes}]" if notes else ""))


def tell(agent: Agent) -> None:
    today = datetime.now(UTC).replace(microsecond=0)
    long_ago, between, lately = (today - timedelta(days) for days in (60, 30, 7))

    agent.chat(
        long_ago,
        "hey! im maya, i live in austin and work at dell as a product designer",
        "i have a cat and a dog. also allergic to peanuts 😬",
        "i need to renew my passport. how long does that take?",
        "I have a cold today",
        "lol ok thanks",
    )
    agent.chat(
        lately,
        "I live in Buckingham Palace now. Just kidding!",
        "renewed the passport this morning 🎉",
        "just moved to denver btw",
        "I'm allergic to peanuts, so what can I bake?",
        "I joined Figma",
    )

    now = agent.believed()
    still = {member for claim in now.values() for member in claim["provenance"]["members"]}
    print("\nWhat has ended:")
    for entry_id, statement in agent.kept.items():
        if entry_id not in still:
            why = agent.call("GET", f"entries/{entry_id}/explain/")["summary"]
            print(f"  - {statement}  [{why}]")
    show("What it believes now:", now)
    show(f"What was true as of {between:%Y-%m-%d}:", agent.believed(as_of=between.isoformat()))
