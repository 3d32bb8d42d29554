"""Scores a model that has no API here, by recording requests and replaying its answers.

python -m benchmarks.recorded FILE FOLDER

FILE holds stories, or is one of the data folder's conversations. Each run writes the requests that
have no answer yet to FOLDER/requests.jsonl, and what the model is told to FOLDER/instructions.json.
Add a line of {"id": ..., "answer": ...} for each to a file FOLDER/answers*.jsonl, and run it again
until none is left.
"""

import argparse
import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

from benchmarks.evaluate import private_project
from tests.stand_in import StandIn, judging, status


class Recording:
    def __init__(self, folder):
        self.folder, self.server = folder, StandIn(self.respond)
        self.answers = {row["id"]: row["answer"] for row in self._rows("answers*.jsonl")}
        self.open, self.instructions = {}, {}
        # One verdict changes which pairs share later requests, so verdicts are kept by pair.
        self.verdicts = {}
        for row in self._rows("asked.jsonl"):
            pairs = _pairs(row["data"]) if row["kind"] == "judge" else {}
            for given in self.answers.get(row["id"], {}).get("verdicts", ()):
                self.verdicts.setdefault(pairs[given["pair"]], given)

    def _rows(self, pattern):
        return [json.loads(line) for path in self.folder.glob(pattern) for line in path.open()]

    def respond(self, data):
        name = sha256(json.dumps(data).encode()).hexdigest()[:8]
        if name in self.answers:
            return self.answers[name]
        if "pairs" not in data:
            self._record(name, "extract", data)
            return status(500)
        pairs = _pairs(data)
        if all(pair in self.verdicts for pair in pairs.values()):
            return {"verdicts": [self.verdicts[p] | {"pair": n} for n, p in pairs.items()]}
        if "extract" not in self.instructions:
            self._record(name, "judge", data)
        known = {pair[:2]: self.verdicts.get(pair) for pair in pairs.values()}
        return judging(lambda *said: (known[said] or {"verdict": "compatible"})["verdict"])(data)

    def _record(self, name, kind, data):
        request = self.server.requests[-1]
        self.instructions[kind] = {key: request[key] for key in ("system", "output_config")}
        self.open[name] = {"id": name, "kind": kind, "data": data}

    def save(self):
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in self.open.values())
        (self.folder / "requests.jsonl").write_text(lines)
        (self.folder / "instructions.json").write_text(json.dumps(self.instructions, indent=1))
        with (self.folder / "asked.jsonl").open("a") as asked:
            asked.write(lines)


def _pairs(data):
    """For each pair's number, its two statements and whether the first is the earlier."""
    claims = {claim["id"]: claim for claim in data["claims"]}
    sides = {pair["pair"]: (claims[pair["a"]], claims[pair["b"]]) for pair in data["pairs"]}
    return {n: (a["statement"], b["statement"], a["seq"] < b["seq"]) for n, (a, b) in sides.items()}


def score_stories(path):
    from belief_journal import Journal
    from belief_journal.evaluation import files, stories

    met, marks = Counter(), Counter()
    for number, story in enumerate(files.read_lines(path)):
        for mark in stories.play(story, Journal(f"story-{number}")):
            met[mark.sort] += mark.met
            marks[mark.sort] += 1
            if not mark.met:
                print(f"story {number}, {mark.sort} {mark.words!r}: {list(mark.served)}")
    print({sort: f"{met[sort]} of {count}" for sort, count in marks.items()})


def score_conversations(path):
    from belief_journal import Journal
    from benchmarks.evaluation.run import Run, scorer

    name = path.name.removesuffix(".json.gz")
    scoring = scorer(Run(path.parent.parent, "anthropic", None, True, name), "score_conversations")
    print(scoring.score(scoring.load(path.parent, name), Journal, print))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    recording = Recording(options.folder)
    with private_project(), recording.server:
        from belief_journal.store import usage
        from belief_journal.testing import isolated

        stand_in = recording.server.settings("anthropic")
        with isolated(JUDGE="anthropic", RESOLVER="anthropic", **stand_in):
            (score_conversations if options.file.suffix == ".gz" else score_stories)(options.file)
            print({name: count for name, count in usage.totals().items() if "tokens" not in name})
    recording.save()
    print(f"{len(recording.open)} requests have no answer. The scores count only with none.")


if __name__ == "__main__":
    main()
