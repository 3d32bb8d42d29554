"""`make demo`: starts everything, tells the story, and keeps running until Ctrl-C."""

from __future__ import annotations

import argparse
import fcntl
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import django

from example_project import story
from example_project.servers import ROOT, RedisServer
from example_project.site import Site, await_worker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--once", action="store_true", help="Stop after the story.")
    once = parser.parse_args().once
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)

    data = Path(os.environ.get("DEMO_DATA", ROOT / ".demo"))
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        try:
            fcntl.flock(
                running.enter_context(open(data / "lock", "w")), fcntl.LOCK_EX | fcntl.LOCK_NB
            )
        except BlockingIOError:
            sys.exit("The demo is already running in this checkout. Stop that one first.")
        print("Starting Redis, a Celery worker and the site...", flush=True)
        redis = running.enter_context(RedisServer(data / "redis", "--appendonly", "yes"))
        (data / "redis-url").write_text(redis.url)
        running.callback((data / "redis-url").unlink)
        site = Site(data, redis.url, EMBEDDER="local" if fetch_model(data, redis.url) else None)
        os.environ.update(site.env)
        agent_id, key, password = prepare()
        worker = running.enter_context(site.worker("--beat", "--concurrency", "1"))
        web, address = site.web()
        running.enter_context(web)
        await_worker(worker)

        story.tell(story.Agent(f"{address}/api/agents/{agent_id}/", key))
        print(f"\nAdmin: {address}/admin/  (user: demo, password: {password})")
        print(f"API:   {address}/api/docs/")
        sheet = f"{address}/api/agents/{agent_id}/sheet/?q=allergic"
        print(f"\ncurl -H 'Authorization: Bearer {key}' '{sheet}'\n", flush=True)
        if not once:
            print("Ctrl-C stops everything. The data stays in .demo/.", flush=True)
            while all(part.child.poll() is None for part in (redis, worker, web)):
                time.sleep(0.5)
            sys.exit("A server stopped. Its log is in .demo/.")


def fetch_model(data: Path, redis_url: str) -> bool:
    """Whether the model loads. Another process tries, since the settings depend on the answer."""
    print("Loading the embedding model (23 MB, fetched once)...", flush=True)
    load = "from belief_journal import providers; providers.configured('EMBEDDER').embed(['hi'])"
    command = [sys.executable, "-m", "django", "shell", "-c", load]
    env = os.environ | Site(data, redis_url, EMBEDDER="local").env
    try:
        subprocess.run(command, env=env, cwd=ROOT, capture_output=True, timeout=90, check=True)
    except subprocess.SubprocessError:
        print("The model could not be fetched, so this demo searches by words alone.", flush=True)
        return False
    return True


def prepare() -> tuple[str, str, str]:
    """Migrates, and returns a new agent's id, a key for it, and the admin's new password."""
    django.setup()
    from django.contrib.auth.models import User
    from django.core.management import call_command

    from belief_journal import keys
    from belief_journal.store import shards

    call_command("migrate", verbosity=0)
    user, _ = User.objects.get_or_create(username="demo", is_staff=True, is_superuser=True)
    user.set_password(password := secrets.token_urlsafe(9))
    user.save()
    # Earlier runs' journals are kept, so each run tells the story to an agent of its own.
    taken = set(shards.agent_ids("demo-"))
    agent_id = next(name for n in range(1, len(taken) + 2) if (name := f"demo-{n}") not in taken)
    return agent_id, keys.issue("demo", agent_id, scopes=keys.SCOPES)[1], password


if __name__ == "__main__":
    main()
