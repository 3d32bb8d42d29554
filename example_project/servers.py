"""Starts private servers on loopback, for the demo, the tests and the benchmarks."""

from __future__ import annotations

import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import redis

ROOT = Path(__file__).resolve().parent.parent


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def redis_program() -> str:
    """`REDIS_SERVER` if it is set, else Valkey or Redis from PATH or from `make`'s own install."""
    path = os.pathsep.join([os.environ.get("PATH", ""), str(ROOT / ".tools/redis/bin")])
    names = [os.environ.get("REDIS_SERVER") or "valkey-server", "redis-server"]
    for name in names[:1] if os.environ.get("REDIS_SERVER") else names:
        if found := shutil.which(name, path=path):
            return found
    raise SystemExit("There is no valkey-server or redis-server. `make redis` installs one.")


class Process:
    """A child process that writes to a log file, and is stopped when its `with` block ends."""

    def __init__(
        self,
        command: Sequence[object],
        log: Path,
        env: Mapping[str, str] | None = None,
        **popen: Any,
    ) -> None:
        self.popen = {"cwd": ROOT, **popen}
        self.command, self.log, self.env = [str(part) for part in command], log, env or {}
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as output:
            # In a session of its own, Ctrl-C does not reach it, so they stop in order.
            self.child = subprocess.Popen(
                self.command,
                env={**os.environ, **self.env},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                **self.popen,
            )

    def wait_until(self, is_ready: Callable[[], object], seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not is_ready():
            if self.child.poll() is not None or time.monotonic() > deadline:
                self.stop()
                tail = self.log.read_text(errors="replace")[-2000:]
                raise RuntimeError(f"{' '.join(self.command[:3])} did not start:\n{tail}")
            time.sleep(0.02)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()

    def stop(self) -> None:
        self.child.terminate()
        try:
            self.child.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class RedisServer(Process):
    """Its random password also makes sure that we never talk to a server that we did not start."""

    def __init__(
        self, folder: Path, *options: object, password: bool = True, config: str = ""
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.password = secrets.token_hex(12) if password else None
        login = f":{self.password}@" if password else ""
        self.url = f"redis://{login}127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, socket_timeout=30)
        file = folder / "redis.conf"
        file.touch(mode=0o600)
        file.write_text(f"requirepass {self.password}\n{config}" if password else config)
        place = ("--port", self.port, "--bind", "127.0.0.1", "--dir", folder, "--save", "")
        super().__init__([redis_program(), file, *place, *options], folder / "redis.log")

    def start(self) -> None:
        super().start()
        self.wait_until(self._answers)

    def _answers(self) -> bool:
        try:
            return bool(self.client.ping())
        except redis.ConnectionError:
            return False


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
