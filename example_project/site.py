"""The example site and its worker, as child processes with their data in one folder."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from example_project.servers import ROOT, Process, free_port, is_listening


class Site:
    def __init__(self, data: Path, redis_url: str, broker_url: str = "", **settings: Any) -> None:
        """`settings` go into BELIEF_JOURNAL."""
        self.data = data
        self.env = {
            "DJANGO_SETTINGS_MODULE": "example_project.settings",
            "DEMO_DATA": str(data),
            "REDIS_URL": redis_url,
            "BROKER_URL": broker_url,
            "BELIEF_JOURNAL": json.dumps(settings),
            "C_FORCE_ROOT": "1",
        }

    def manage(self, *arguments: str) -> str:
        """Runs a management command and returns what it printed."""
        done = subprocess.run(
            [sys.executable, "manage.py", *arguments],
            cwd=ROOT,
            env={**os.environ, **self.env},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"manage.py {arguments[0]} failed:\n{done.stderr}")
        return done.stdout

    def worker(self, *options: str, name: str = "worker") -> Process:
        log = self.data / f"{name}.log"
        log.unlink(missing_ok=True)
        celery = [sys.executable, "-m", "celery", "--app", "example_project.celery", "worker"]
        alone = ["--without-mingle", "--without-gossip", "--without-heartbeat"]
        named = ["--hostname", f"{name}@localhost", "--loglevel", "INFO"]
        return Process([*celery, *alone, *named, *options], log, self.env)

    def web(self) -> tuple[Process, str]:
        """The site on a free port, and its address."""
        port = free_port()
        serve = ["runserver", f"127.0.0.1:{port}", "--noreload", "--insecure"]
        process = Process([sys.executable, "manage.py", *serve], self.data / "site.log", self.env)
        process.wait_until(lambda: is_listening(port))
        return process, f"http://127.0.0.1:{port}"


def await_worker(worker: Process) -> None:
    worker.wait_until(lambda: " ready." in worker.log.read_text(errors="replace"))
