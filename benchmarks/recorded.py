"""Scores stories with a model that has no API here, by recording requests and replaying answers.

python -m benchmarks.recorded STORIES FOLDER

Each run writes the requests that have no answer yet to FOLDER/requests.jsonl, and what the model is
told to FOLDER/instructions.json. Add one line of {"id": ..., "answer": ...} for each to a file
FOLDER/answers*.jsonl, and run it again until none is left.
"""

import argparse
import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

from benchmarks.evaluate import private_project
from tests.stand_in import StandIn, status


class Recording:
    def __init__(self, folder):
        lines = (line for path in folder.glob("answers*.jsonl") for line in path.open())
        self.answers = {row["id"]: row["answer"] for row in map(json.loads, lines)}
        self.open, self.instructions = {}, {}
        self.waits = False
        """A request of this story has no answer, so its later ones may not be the real ones."""
        self.server = StandIn(self.respond)

    def respond(self, data):
        name = sha256(json.dumps(data).encode()).hexdigest()[:8]
        if name in self.answers:
            return self.answers[name]
        if not self.waits:
            kind, request = "judge" if "pairs" in data else "extract", self.server.requests[-1]
            self.instructions[kind] = {key: request[key] for key in ("system", "output_config")}
            self.open[name] = {"id": name, "kind": kind, "data": data}
        self.waits = True
        return status(500)


def score(path, recording):
    from belief_journal import Journal
    from belief_journal.evaluation import files, stories
    from belief_journal.store import usage
    from belief_journal.testing import isolated

    met, marks = Counter(), Counter()
    models = {"JUDGE": "anthropic", "RESOLVER": "anthropic"}
    for number, story in enumerate(files.read_lines(path)):
        with isolated(**models, **recording.server.settings("anthropic")):
            recording.waits = False
            for mark in list(stories.play(story, Journal(f"story-{number}"))):
                met[mark.sort] += mark.met
                marks[mark.sort] += 1
                if not (mark.met or recording.waits):
                    print(f"story {number}, {mark.sort} {mark.words!r}: {list(mark.served)}")
            marks.update(usage.totals())
    for name, count in marks.items():
        print(f"{name}: {met[name]} of {count}" if name in met else f"{name}: {count}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    recording = Recording(options.folder)
    with private_project(), recording.server:
        score(options.stories, recording)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in recording.open.values())
    (options.folder / "requests.jsonl").write_text("".join(lines))
    (options.folder / "instructions.json").write_text(json.dumps(recording.instructions, indent=1))
    print(f"{len(recording.open)} requests have no answer, and the scores count only with none.")


if __name__ == "__main__":
    main()
