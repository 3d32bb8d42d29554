"""One writer process. It sends each write until it is acknowledged, and then notes that."""

import itertools
import json
import os
import random
import sys
import time
from pathlib import Path

import django

django.setup()

from belief_journal import Journal, JournalUnavailable  # noqa: E402

PEOPLE = ["Ann", "Bo", "Dana", "Eli", "Kai", "Omar"]
CITIES = ["Oslo", "Lima", "Rome", "Kyiv"]


def main(name):
    folder, draw = Path(os.environ["DEMO_DATA"]), random.Random(name)
    with (folder / f"acknowledged-{name}").open("a", buffering=1) as notes:
        for number in itertools.count():
            time.sleep(0.05)
            round_name = (folder / "round").read_text()
            if not round_name:
                (folder / f"idle-{name}").touch()
                continue
            agent_id, mark = f"{round_name}-{draw.randrange(4)}", f"{name}-{number}"
            person, city, keyed = draw.choice(PEOPLE), draw.choice(CITIES), draw.random() < 0.15
            journal, began = Journal(agent_id), time.time()
            same = {"idempotency_key": mark, "turn_id": mark}
            while True:
                try:
                    if keyed:
                        journal.beliefs.upsert("counter", mark, **same)
                    else:
                        about = {"subjects": [person], "claim_type": "trait"}
                        journal.append(f"{person} lives in {city}", **about, **same)
                    break
                except JournalUnavailable:
                    time.sleep(0.05)
            print(json.dumps([agent_id, mark, began, time.time()]), file=notes)


if __name__ == "__main__":
    main(sys.argv[1])
