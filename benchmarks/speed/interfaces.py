"""Each way in, on a small and a large journal of English claims, with the default judge."""

from __future__ import annotations

import asyncio
import io
import json
import os
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client, override_settings

from belief_journal import Journal, TurnContext, keys
from belief_journal.admin.links import Links, site_url
from benchmarks.speed.workload import median, milliseconds
from example_project.servers import ROOT, Process, free_port, is_listening
from example_project.site import Site

SIZES = (100, 10_000)
NAMES = [
    first + last
    for first in ("Al", "Be", "Ca", "Do", "Ed", "Fa", "Gi", "Ha", "Io", "Ju")
    for last in ("na", "ric", "mo", "sha", "len", "to", "via", "rek")
]
FACTS = {
    "lives in": "Oslo Lima Rome Kyiv Accra Perth Quito Hanoi",
    "works at": "Acme Birch Cedar Dune Ember Flint",
    "likes": "jazz curry chess sailing poetry tennis baking hiking opera cycling pottery films",
    "owns a": "bike canoe piano drone camera telescope van guitar kayak laptop",
    "has visited": "Japan Chile Kenya Nepal Spain Egypt Fiji Malta Peru Wales Ghana Italy",
}
QUERIES = [f"where does {name} live and work?" for name in NAMES]

Timings = dict[tuple[str, str], float]


def claims(count: int, seed: int) -> list[dict[str, Any]]:
    draw = random.Random(seed)
    return [
        {
            "statement": f"{name} {verb} {draw.choice(FACTS[verb].split())}",
            "subjects": [name],
            "claim_type": "trait",
        }
        for name, verb in ((draw.choice(NAMES), draw.choice(list(FACTS))) for _ in range(count))
    ]


def measure(site: Site) -> Iterator[tuple[str, str, float, float]]:
    port = free_port()
    serve = ["-m", "gunicorn", "--bind", f"127.0.0.1:{port}", "benchmarks.speed.web"]
    local = override_settings(BELIEF_JOURNAL=settings.BELIEF_JOURNAL | {"JUDGE": "local"})
    with Process([sys.executable, *serve], site.data / "web.log", site.env) as web, local:
        web.wait_until(lambda: is_listening(port))
        results = []
        for size in SIZES:
            journal, made = Journal(f"interfaces-{size}"), claims(size, seed=size)
            for start in range(0, size, 100):
                journal.append_many(made[start : start + 100])
            found = {("Python", "reconcile, a claim"): milliseconds(journal.reconcile) / size}
            found |= _commands(journal, site, size) | _admin(journal) | _python(journal)
            found |= asyncio.run(_async(journal, site)) | _http(journal, port)
            results.append(found)
    yield from ((*name, results[0][name], results[1][name]) for name in sorted(results[0]))


def _python(journal: Journal) -> Timings:
    ids = [entry.id for entry in journal.entries(kinds=["assert"], limit=50)]
    first = median(lambda query: journal.sheet(query, limit=10), QUERIES)
    receipts = [journal.sheet(query, limit=10).receipt for query in QUERIES]
    since, context = (
        journal.entries(newest_first=True, limit=20)[-1].recorded_at,
        TurnContext(speaker="Alna"),
    )
    found = {
        "sheet": first,
        "sheet_from_receipt": median(journal.sheet_from_receipt, receipts),
        "explain": median(journal.explain, ids),
        "changes": median(journal.changes, [since] * 5),
        "append": median(lambda claim: journal.append(**claim), claims(100, seed=1)),
        "confirm": median(journal.confirm, ids),
        "keyed write": median(lambda value: journal.beliefs.upsert("plan", value), range(50)),
        "keyed read": median(journal.beliefs.profile, ["plan"] * 50),
        "capture": median(
            lambda name: journal.capture(
                f"Hi! I met {name} yesterday. She likes jazz.", context=context
            ),
            NAMES,
        ),
        "erase": median(journal.erase, ids[:20]),
    }
    return {("Python", name): value for name, value in found.items()}


async def _async(journal: Journal, site: Site) -> Timings:
    from mcp import Client as McpClient
    from mcp import StdioServerParameters

    async def timed(call: Callable[[Any], Awaitable[object]], inputs: list[Any]) -> float:
        times = []
        for each in inputs:
            started = time.perf_counter()
            await call(each)
            times.append((time.perf_counter() - started) * 1000)
        return statistics.median(times)

    command = [str(ROOT / "manage.py"), "belief_mcp", "--agent", journal.agent_id, "--no-reconcile"]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with McpClient(server) as client:
        return {
            ("async", "sheet"): await timed(lambda q: journal.asheet(q, limit=10), QUERIES),
            ("async", "append"): await timed(lambda c: journal.aappend(**c), claims(50, seed=2)),
            ("MCP", "recall"): await timed(
                lambda q: client.call_tool("recall", {"query": q}), QUERIES
            ),
            ("MCP", "remember"): await timed(
                lambda c: client.call_tool("remember", c), claims(50, seed=3)
            ),
        }


def _http(journal: Journal, port: int) -> Timings:
    key = keys.issue("bench", journal.agent_id)[1]
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    base = f"/api/agents/{journal.agent_id}"

    def call(method: str, path: str, body: object = None) -> None:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request(method, path.replace(" ", "+"), body and json.dumps(body), headers)
        response = connection.getresponse()
        assert response.read() and response.status < 300, response.status
        connection.close()

    return {
        ("HTTP", "a trivial DRF view"): median(lambda _: call("GET", "/trivial/"), range(200)),
        ("HTTP", "sheet"): median(lambda q: call("GET", f"{base}/sheet/?limit=10&q={q}"), QUERIES),
        ("HTTP", "append"): median(
            lambda c: call("POST", f"{base}/entries/", c), claims(100, seed=4)
        ),
    }


def _commands(journal: Journal, site: Site, size: int) -> Timings:
    """In this process, so without Python's and Django's start-up."""
    file, agent = str(site.data / f"{size}.jsonl"), ("--agent", journal.agent_id)
    commands = {
        "belief_export": (*agent, "--output", file),
        "belief_import": (file, "--agent", f"copy-{size}"),
        "belief_replay": (*agent, "--rebuild"),
        "belief_verify": agent,
    }
    quiet = {"stdout": io.StringIO(), "stderr": io.StringIO()}
    return {
        ("command", f"{name}, a claim"): milliseconds(
            lambda n=name: call_command(n, *commands[n], **quiet)
        )
        / size
        for name in commands
    }


def _admin(journal: Journal) -> Timings:
    client = Client(headers={"host": "localhost"})
    client.force_login(
        User.objects.get_or_create(username="b", is_staff=True, is_superuser=True)[0]
    )

    def page(url: str) -> None:
        assert client.get(url).status_code == 200, url

    links = Links("admin", journal.agent_id)
    pages = {
        "journals": site_url("admin", "indexedjournal_changelist"),
        "review queue": site_url("admin", "unsettleddisjunct_changelist"),
        "history": links.history(),
        "sheet": links.sheet(query=NAMES[0]),
        "timeline": links.timeline(subject=NAMES[0]),
        "a claim": links.entry(journal.entries(limit=1)[0].id),
    }
    return {("admin", name): median(page, [url] * 10) for name, url in pages.items()}
