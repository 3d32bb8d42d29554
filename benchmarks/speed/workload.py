"""The claims and the stopwatch that every system gets. The peers' environment imports it too."""

from __future__ import annotations

import random
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

PHRASES = {
    "deadline": "must hand in",
    "goal": "hopes to reach",
    "note": "brought up",
    "preference": "would choose",
    "procedure": "always checks",
    "relationship": "teams up with",
    "trait": "is good at",
}
PEOPLE = [f"person{number}" for number in range(200)]
AGAIN = "Once more: "


class Row(NamedTuple):
    subject: str
    claim_type: str
    statement: str


def rows(count: int, seed: int = 0) -> list[Row]:
    """Compatible facts about 200 people. One in five restates an earlier one in other words."""
    draw = random.Random(seed)
    syllables = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
    vocabulary = ["".join(draw.choices(syllables, k=3)) for _ in range(2000)]
    facts: list[Row] = []
    made = []
    for _ in range(count):
        if facts and draw.random() < 0.2:
            fact = draw.choice(facts)
            made.append(fact._replace(statement=AGAIN + fact.statement))
        else:
            person, (claim_type, phrase) = draw.choice(PEOPLE), draw.choice(list(PHRASES.items()))
            text = f"{person} {phrase} {' '.join(draw.sample(vocabulary, 4))}"
            facts.append(Row(person, claim_type, text))
            made.append(facts[-1])
    return made


def say_the_same(first: str, second: str) -> bool:
    return first.removeprefix(AGAIN) == second.removeprefix(AGAIN)


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def median(call: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The median time of one call, in milliseconds."""
    return statistics.median(milliseconds(lambda each=each: call(each)) for each in inputs)


def used_memory(client: Any) -> int:
    return int(client.info("memory")["used_memory"])
