"""Each fault takes the running rig, does its harm, and returns whether the harm really happened."""

import os
import shutil
import signal
import time
from functools import partial

from django.db import connection, transaction

from belief_journal import Journal, dispatch
from belief_journal.index.rows import KEYS
from belief_journal.models import IndexedJournal
from belief_journal.store.keys import Key

STEPS = ("before-journal", "after-journal", "before-sql", "inside-sql", "after-sql")


def within(seconds, condition):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result


def trap(rig, *, step, name):
    path = rig.folder / f"trap-{step}"
    (rig.folder / "setting").write_text(name)
    (rig.folder / "setting").rename(path)
    within(20, lambda: not path.exists())
    path.unlink(missing_ok=True)
    sprung = list(rig.folder.glob("sprung-*"))
    for note in sprung:
        note.unlink()
        if name == "SIGSTOP":
            time.sleep(rig.lease * 1.5)
            for agent_id in rig.agent_ids():
                dispatch.wake(agent_id=agent_id)
            time.sleep(0.3)
            os.kill(int(note.name.removeprefix("sprung-")), signal.SIGCONT)
    return bool(sprung)


def deliver_twice(rig):
    for agent_id in rig.agent_ids() * 2:
        dispatch.wake(agent_id=agent_id)
    return True


def drop_tasks(rig):
    return within(5, lambda: rig.broker.client.delete("celery") or deliver_twice(rig) is None)


def drop_a_reply(rig):
    rig.relay.swallow.set()
    return within(20, lambda: not rig.relay.swallow.is_set())


def kill_redis(rig):
    rig.redis.kill(), rig.redis.start()
    return True


def flush_scripts(rig):
    return rig.redis.client.script_flush()


def fill_memory(rig):
    rig.redis.client.config_set("maxmemory", 1)
    time.sleep(0.3)
    return rig.redis.client.config_set("maxmemory", 0)


def stop_the_broker(rig):
    rig.broker.kill(), time.sleep(0.3), rig.broker.start()
    return True


def stop_the_database(rig):
    connection.close()
    rig.database.stop(), time.sleep(0.3), rig.database.start()
    return True


def restore_redis(rig):
    files, backup = rig.redis.folder / "appendonlydir", rig.folder / "backup"
    rig.redis.kill()
    began = time.time()
    shutil.copytree(files, backup)
    rig.redis.start(), time.sleep(1), rig.redis.kill()
    shutil.rmtree(files), backup.rename(files)
    rig.given_up.append((began, time.time()))
    rig.redis.start()
    return True


def restore_the_database(rig):
    models = (IndexedJournal, *KEYS)

    def in_one_transaction(action):
        with transaction.atomic():
            connection.cursor().execute(f"LOCK {IndexedJournal._meta.db_table}")
            return [action(model.objects) for model in models]

    saved = in_one_transaction(lambda rows: list(rows.all()))
    time.sleep(0.7)
    in_one_transaction(lambda rows: (rows.all().delete(), rows.bulk_create(saved.pop(0))))
    return True


def corrupt_an_entry(rig):
    journal = Journal(rig.agent_ids()[0])
    entry = journal.append(f"scrap{len(rig.corrupted)}x", claim_type="procedure")
    journal._store.command("HSET", Key.content, entry.id, b"\xc1")
    rig.corrupted.append(entry.id)
    return True


FAULTS = {
    **{f"kill -9 a worker {s}": partial(trap, step=s, name="SIGKILL") for s in STEPS},
    **{f"freeze a worker {s}": partial(trap, step=s, name="SIGSTOP") for s in STEPS[::2]},
    **{
        fault.__name__.replace("_", " "): fault
        for fault in (
            deliver_twice,
            drop_tasks,
            drop_a_reply,
            kill_redis,
            flush_scripts,
            fill_memory,
            stop_the_broker,
            stop_the_database,
            restore_redis,
            restore_the_database,
            corrupt_an_entry,
        )
    },
}
