"""Two journals that differ only in claims hidden from a reader give it the same answers."""

import itertools
import json
import operator
import os
import random
import re
from difflib import unified_diff

import msgspec
import pytest
from django.core import signing

from belief_journal import Journal, JournalError, TurnContext, keys
from belief_journal.core.gate import admits
from belief_journal.tools import Toolbox

SAYINGS = [
    *((f"Dana lives in {city}", "trait", "home city") for city in ("Oslo", "Lima", "Rome")),
    *((f"Dana earns {sum} a year", "trait", "salary") for sum in ("90,000", "70,000")),
    *((f"Dana's review is on {day} March 2027", "deadline", None) for day in (3, 9)),
    *((f"Dana has {illness}", "note", None) for illness in ("cancer", "asthma", "no asthma")),
    *((f"Dana {taste} tea", "preference", None) for taste in ("likes", "no longer drinks")),
]
QUERIES = [None, "cancer asthma", "where Dana lives", "tea review"]
READERS = [(["support"], "any"), (["support", "sales"], "any"), (["support", "sales"], "all")]
POSITIONS = {"seq", "position", "last", "epoch", "digest", "agent_id", "scope", "next"}


def attempt(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except JournalError as error:
        return [type(error).__name__, str(error)]


def act(writer, dice, tags, own):
    """One write. `own` holds the ids of the claims that this side of the gate has written."""
    statement, claim_type, topic = dice.choice(SAYINGS)
    kind, target = dice.randrange(15), dice.choice(own or [None])
    if target and kind < 3:
        calls = [writer.confirm, writer.retract, lambda i: writer.supersede(i, statement)]
        return attempt(calls[kind], target)
    if target and kind > 11:
        # An unbound undo picks the claims to judge again, and so to mark pending, from them all.
        undo = writer.undo if writer.tags else writer.retract
        calls = [undo, lambda i: writer.correct(i, statement), writer.erase]
        return attempt(calls[kind - 12], target)
    if kind in (3, 4, 5):
        how = {"subject": dice.choice([None, "dana", "sam"]), "tags": tags}
        how["expected_version"] = dice.choice([None, None, 0, 1] if writer.tags else [None])
        return attempt(writer.beliefs.upsert, dice.choice(["pay", "diet"]), statement, **how)
    if kind == 6:
        said = f"I moved to {dice.choice(['Oslo', 'Lima'])}."
        context, turn_id = TurnContext(speaker="Dana"), f"t-{dice.random()}"
        defer = dice.random() < 0.5
        return writer.capture(said, turn_id=turn_id, context=context, tags=tags, defer=defer)
    if kind == 7 and writer.tags:
        return attempt(writer.alias, "dana", "sam")
    how = {"claim_type": claim_type, "topic": topic, "stated": dice.random() < 0.8, "tags": tags}
    entry = writer.append(statement, subjects=["dana"], **how)
    own.append(entry.id)
    return entry


def through_python(reader, then):
    for query, when in itertools.product(QUERIES, [{}, {"as_of": then}, {"known_at": then}]):
        sheet = reader.sheet(query, limit=3, **when)
        yield json.loads(sheet.serialize()), sheet.to_prompt()
        yield signing.loads(sheet.receipt, salt="belief_journal.receipt")
    for query, subject in itertools.product(QUERIES, [None, "sam"]):
        context = reader.context(query, subject=subject, max_tokens=200)
        yield context.text, context.claims, context.metadata["counts"], context.warnings
    for asked in ({"speakers": ["sam"]}, {"since": then}, {"subjects": ["sam"]}, {"query": "Sam"}):
        first = reader.sheet(limit=2, **asked)
        yield first.claims, first.metadata["counts"], reader.aliases("sam")
        yield first.next and reader.sheet(limit=2, after=first.next, **asked).claims
    yield json.loads(reader.sheet(tags=["hr"], subjects=["dana"]).serialize())
    for entry in reader.entries():
        yield entry, reader.explain(entry.id), reader.annotations(entry.id)
        yield reader.representative(entry.id)
    yield [msgspec.structs.replace(disjunct, version=0) for disjunct in reader.disjuncts()]
    yield reader.changes(then), reader.questions(), reader.erasure_preview(subject="dana")
    yield reader.beliefs.current(), reader.beliefs.history(), reader.beliefs.belief("pay")
    for name, arguments in (("recall", {"query": "asthma"}), ("open_questions", {})):
        yield Toolbox(reader).run(name, arguments).text


def through_http(client, reader):
    headers = {"Authorization": f"Bearer {keys.issue('bot', '*', tags=reader.tags)[1]}"}
    for route in ("sheet/?q=cancer+asthma", "entries/", "beliefs/", "beliefs/pay/", "questions/"):
        response = client.get(f"/api/agents/{reader.agent_id}/{route}", headers=headers)
        yield response.status_code, response.json() | {"receipt": None, "next": None}


def comparable(answers):
    """Without positions, and with each id replaced by the order in which it first appears."""

    def plain(value):
        if isinstance(value, dict):
            return {name: plain(item) for name, item in value.items() if name not in POSITIONS}
        return [*map(plain, value)] if isinstance(value, list | tuple) else value

    ids = {}
    # The journal's clock moves on a microsecond with each entry, so a fraction is a position too.
    text = json.dumps(plain(msgspec.to_builtins(answers)), indent=1)
    text = re.sub(r"(?<=:\d\d)\.\d+|(?<=\b1\d{9})\d{6}\b", "", text)
    return re.sub(r"\b[0-9a-f]{20}\b", lambda m: f"id{ids.setdefault(m[0], len(ids))}", text)


def closed_a_visible_claim(journal, reader):
    def sees(entry_id):
        return admits(reader._gate, journal.get(entry_id))

    return any(sees(e.target) and not sees(e.other) for e in journal.entries(kinds=["supersede"]))


@pytest.mark.parametrize("seed", range(int(os.environ.get("GATE_RUNS", 18))))
def test_hidden_claims_change_no_answer(configure, clock, client, seed):
    tags, match = READERS[seed % 3]
    names = ("plain", "with-hidden")
    readers = [Journal(name, tags=tags, tag_match=match) for name in names]
    everything = [Journal(name) for name in names]
    other = Journal(names[1], tags=["hr"] if match == "any" else ["support", "hr"], tag_match="all")
    dice, answers, own, hidden, then = random.Random(seed), ([], []), ([], []), [], None
    for step in range(45):
        clock.advance(minutes=1)
        then = clock() // 1_000_000 + 30 if step <= 20 else then
        turn, roll = dice.random(), dice.random()
        if turn < 0.4:
            bound = dice.random() < 0.6
            given = None if bound else dice.choice([tags, [*tags, "billing"]])
            for index, writer in enumerate(readers if bound else everything):
                written = act(writer, random.Random(roll), given, own[index])
                answers[index].append(written if bound else None)
        elif turn < 0.85 and seed % 2 and dice.random() < 0.5:
            # An inference closes nothing that was stated, so most of these runs go the distance.
            statement, claim_type, topic = dice.choice(SAYINGS)
            about = {"subjects": ["dana"], "claim_type": claim_type, "topic": topic}
            everything[1].append(statement, stated=False, tags=dice.choice([None, ["hr"]]), **about)
        elif turn < 0.85:
            act(other, random.Random(roll), None, hidden)
        else:
            for journal in everything:
                journal.reconcile()
        if closed_a_visible_claim(everything[1], readers[1]):
            break
        if step % 15 == 14:
            clock.advance(seconds=1)
            for found, reader in zip(answers, readers, strict=True):
                found += through_python(reader, then)
                found += through_http(client, reader) if match == "any" else ()
            lines = [comparable(found).splitlines() for found in answers]
            assert operator.eq(*lines), "\n".join([*unified_diff(*lines, n=8)][:60])


@pytest.mark.parametrize("visible", [30, 700])
def test_a_flood_of_hidden_claims_moves_no_rank_or_score(configure, clock, visible):
    def claims(dice, count, tag):
        words = ["tea"] * 20 + ["rain"] * 6 + ["asthma"] + ["cancer"] * 9 * (tag == "hr")
        return [
            {"statement": " ".join(dice.choices(words, k=3)), "tags": [tag]} for _ in range(count)
        ]

    answers = []
    for name, hidden in (("plain", 0), ("with-hidden", 300)):
        for batch in range(5):
            clock.advance(minutes=1)
            Journal(name).append_many(claims(random.Random(batch), visible // 5, "support"))
            Journal(name).append_many(claims(random.Random(batch), hidden, "hr"))
        reader = Journal(name, tags=["support"])
        sheets = [
            reader.sheet(query) for query in (None, "tea", "cancer asthma", "tea rain asthma")
        ]
        receipts = [signing.loads(sheet.receipt, salt="belief_journal.receipt") for sheet in sheets]
        answers.append(comparable([(r["ranked"], r["counts"], r["warnings"]) for r in receipts]))
        answers.append([[claim.statement for claim in sheet.claims] for sheet in sheets])
    assert answers[:2] == answers[2:]
    assert "asthma" in answers[1][3][0]


def test_a_key_that_only_writes_reads_nothing_through_the_answers(journal, client, configure):
    def send(method, route, **body):
        headers = {"Authorization": f"Bearer {keys.issue('bot', '*', scopes=['write'])[1]}"}
        url = f"/api/agents/agent-1/{route}/"
        return method(url, body, content_type="application/json", headers=headers)

    for key in ("pay", "diet", "fixed"):
        journal.beliefs.upsert(
            key, "secret", subject="secret", predicate=["secret"], tags=["secret"]
        )
    old, wrong = (journal.append("secret", subjects=["secret"], topic="secret") for _ in "ab")
    answers = [
        send(client.put, "beliefs/pay", value=1, subject="other"),
        send(client.put, "beliefs/diet", value=1),
        send(client.post, f"entries/{old.id}/supersede", statement="new"),
        send(client.post, f"entries/{wrong.id}/correct", statement="new"),
    ]
    configure(BELIEF_POLICY=type("Strict", (), {"resolve": lambda *_: "reject"}))
    answers.append(send(client.put, "beliefs/fixed", value=1))
    assert [answer.status_code for answer in answers] == [200, 200, 201, 201, 409]
    assert [answer.text for answer in answers if "secret" in answer.text] == []
