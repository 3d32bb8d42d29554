"""Times Belief Journal and its peers on one private Redis, and prints Markdown tables."""

from __future__ import annotations

import argparse
import json
import logging
import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import django

from benchmarks.speed.workload import median
from example_project.servers import ROOT, RedisServer
from example_project.site import Site

PARTS = ("peers", "growth", "shapes", "interfaces", "workers")
OPERATIONS = {
    "append": "append",
    "append_many": "append_many, a claim",
    "supersede": "supersede",
    "sheet": "sheet for a name, top 10 of 1,000",
    "full sheet": "sheet for a question, always 10 claims",
    "reconcile": "reconcile a backlog of 1,000, a claim",
    "rebuild": "rebuild the index of 1,000",
    "memory": "Redis memory, a reconciled claim",
}


def table(title: str, columns: str, lines: Iterable[Iterable[object]]) -> None:
    print(f"\n### {title}\n\n| {columns} |\n|" + " --- |" * len(columns.split("|")))
    for line in lines:
        cells = (_figure(cell) if isinstance(cell, float) else str(cell) for cell in line)
        print(f"| {' | '.join(cells)} |", flush=True)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def against_peers(redis: RedisServer, python: str | None, baseline: float) -> Iterable[list[Any]]:
    from benchmarks.speed import ours

    def peer(name: str) -> dict[str, float]:
        if not python:
            return {}
        command = [python, "-m", f"benchmarks.speed.peer_{name}", redis.url[:-1] + "1"]
        return json.loads(
            subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        )

    own, peers = ours.measure(redis.client), [peer("popoto"), peer("mem0")]
    for name, label in OPERATIONS.items():
        unit = "bytes" if name == "memory" else "ms"
        line = [label, f"{_figure(own[name])} {unit}", own[name] / baseline if unit == "ms" else ""]
        for theirs in (found.get(name.removeprefix("full ")) for found in peers):
            line += (
                [f"{_figure(theirs)} {unit}", f"{theirs / own[name]:.1f}×"] if theirs else ["", ""]
            )
        yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Any of: {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--peers", help="The Python of an environment that has the peers.")
    parser.add_argument("--large", type=int, default=100_000, help="Claims in the large journal.")
    options = parser.parse_args()
    parts = options.parts or PARTS
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
        judge = "benchmarks.speed.ours.InstantJudge"
        site = Site(
            Path(folder), redis.url, JUDGE=judge, AUTO_RECONCILE=False, API_RATE="1000000/min"
        )
        site.env["ANTHROPIC_API_KEY"] = ""
        os.environ.update(site.env)
        site.manage("migrate")
        django.setup()
        logging.disable(logging.WARNING)
        from benchmarks.speed import growth, interfaces, workers

        baseline = median(lambda _: redis.client.ping(), range(5000))
        version = redis.client.info()["redis_version"]
        print(f"Redis {version}, {os.cpu_count()} cores. Baseline, a bare PING: {baseline:.3f} ms.")
        if "peers" in parts:
            columns = "operation | ours | baselines | popoto | ratio | mem0 | ratio"
            table("Against the peers", columns, against_peers(redis, options.peers, baseline))
        if "interfaces" in parts:
            lines = ((*line, line[-1] / baseline) for line in interfaces.measure(site))
            table(
                "Every interface",
                "interface | operation | small, ms | large, ms | baselines, large",
                lines,
            )
        if "workers" in parts:
            table("Through real workers", "case | result", workers.measure(site))
        redis.client.config_set("slowlog-log-slower-than", 10_000)
        redis.client.config_set("slowlog-max-len", 100_000)
        redis.client.slowlog_reset()
        for part, title, lines in (
            ("growth", f"From 1,000 to {options.large:,} claims", growth.by_size(options.large)),
            ("shapes", "Awkward shapes", growth.by_shape()),
        ):
            if part in parts:
                rated = ((*line, line[2] / line[1], line[2] / baseline) for line in lines)
                table(title, "operation | small, ms | large, ms | ratio | baselines, large", rated)
        if {"growth", "shapes"} & set(parts):
            slow = [entry["duration"] / 1000 for entry in redis.client.slowlog_get(100_000)]
            calls = redis.client.info("commandstats")["cmdstat_evalsha"]["calls"]
            print(f"\n{len(slow)} of {calls:,} scripts took over 10 ms.")
            print(f"The longest of them took {max(slow, default=0):.0f} ms.")


if __name__ == "__main__":
    main()
