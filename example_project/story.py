"""The demo's story, told through the HTTP API as any agent would."""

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
        self._opener = build_opener(ProxyHandler({}))

    def call(self, method: str, path: str, body: Any = None, **query: Any) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(
            f"{self.base}{path}?{urlencode(query)}", data, self.headers, method=method
        )
        with self._opener.open(request, timeout=90) as response:
            return json.load(response)

    def say(self, when: str, statement: str, claim_type: str, subject: str = "dana") -> str:
        claim = {"statement": statement, "subjects": [subject], "claim_type": claim_type}
        print(f"  {when[:10]}  {statement}")
        return str(self.call("POST", "entries/", {**claim, "captured_at": when})["id"])

    def show(self, title: str, **query: Any) -> None:
        sheet = self.call("GET", "sheet/", wait=60, **query)
        print(f"\n{title}")
        for claim in sheet["claims"]:
            marks = {
                f"said {claim['confirmations'] + 1} times": claim["confirmations"],
                "replaced an earlier claim": claim["provenance"]["supersedes"],
                "uncertain: waits for review": claim["uncertain"],
                "pending": claim["pending"],
            }
            notes = "; ".join(mark for mark, applies in marks.items() if applies)
            print(f"  - {claim['statement']}" + (f"  [{notes}]" if notes else ""))
        for warning in sheet["warnings"]:
            print(f"  ! {warning}")


def tell(agent: Agent) -> None:
    today = datetime.now(UTC).replace(microsecond=0)
    long_ago, between, lately = ((today - timedelta(days)).isoformat() for days in (60, 30, 7))
    first, moved = (today + timedelta(days) for days in (20, 57))

    print("\nThe agent is told:")
    agent.say(long_ago, "Dana works at Acme", "trait")
    agent.say(long_ago, f"The launch is on {first.day} {first:%B %Y}", "deadline", "launch")
    agent.say(long_ago, "Dana drinks coffee", "preference")
    agent.say(long_ago, "Dana prefers morning meetings", "preference")
    mistake = agent.say(long_ago, "Dana is allergic to peanuts", "trait")
    agent.say(lately, "Dana is employed by Acme", "trait")
    agent.say(lately, f"The launch moved to {moved.day} {moved:%B %Y}", "deadline", "launch")
    agent.say(lately, "Dana no longer drinks coffee", "preference")
    agent.say(lately, "Sam lives in Oslo", "trait", "sam")
    agent.say(lately, "Sam lives in Lima", "trait", "sam")
    agent.call("POST", f"entries/{mistake}/retract/", {"reason": "misheard"})
    print("  ...and the allergy, which was misheard, is retracted.")
    for when, diet in ((long_ago, "vegetarian"), (lately, "eats fish")):
        agent.call("PUT", "beliefs/diet/", {"value": diet, "subject": "Dana", "valid_from": when})

    agent.show("What it believes now:")
    agent.show(f"What was true as of {between[:10]}:", as_of=between)
    print("\nThe keyed belief 'diet':")
    for label, query in ((between[:10], {"as_of": between}), ("now", {})):
        record = agent.call("GET", "beliefs/diet/", **query)["record"]
        print(f"  {label:>10}  {record['value']} (version {record['version']})")
