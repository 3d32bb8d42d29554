"""Small histories that put each kind of thing into a journal."""

from belief_journal import TurnContext, WindowTurn

OSLO, LIMA, ROME = (f"Dana lives in {city}" for city in ("Oslo", "Lima", "Rome"))


def one_home(judge):
    for pair in ((OSLO, LIMA), (OSLO, ROME), (LIMA, ROME)):
        judge.says("conflict", *pair)
    return judge


def say(journal, statement, claim_type="trait", **fields):
    entry = journal.append(statement, claim_type=claim_type, **{"subjects": ["Dana"], **fields})
    journal.reconcile()
    return entry


def move(journal, judge):
    judge.says("update", "Dana moved to Lima", "Dana lives in Oslo")
    oslo = say(journal, "Dana lives in Oslo", speaker="Dana", valid_from="2020-01-01")
    return oslo, say(journal, "Dana moved to Lima", speaker="Sam", valid_from="2024-03-01")


def disjunct(journal, judge, team="Atlas"):
    first, second = (f"Dana reports to {boss} on {team}" for boss in ("Marco", "Priya"))
    judge.says("conflict", second, first, swapped="compatible")
    return say(journal, first, speaker="Dana"), say(journal, second, speaker="Sam")


def contest(journal, judge):
    judge.says("conflict", "Dana prefers coffee", "Dana prefers tea")
    tea = say(journal, "Dana prefers tea", "preference")
    journal.confirm(tea.id)
    journal.confirm(tea.id)
    return tea, say(journal, "Dana prefers coffee", "preference")


def branch(journal, key="plan"):
    """No worker is needed for it, so the index does not hear of it."""
    journal.beliefs.upsert(key, "yearly", subject="Lee", predicate=("plan",))
    journal.beliefs.upsert(key, "monthly", subject="Lee", predicate=("billing",))


def question(journal, text="She leads the Borealis project."):
    window = [WindowTurn("t-1", "Sam", "I had lunch with Priya and Maria.")]
    [entry] = journal.capture(text, context=TurnContext("Sam", window=window)).entries
    return entry


def believed(journal, **request):
    return sorted(claim.statement for claim in journal.sheet(**request).claims)


def everything(journal, judge):
    """One of each, indexed. Returns a claim that has been replaced."""
    oslo, _ = move(journal, judge)
    disjunct(journal, judge)
    contest(journal, judge)
    say(journal, "Dana has a cat", conversation_id="c-1", verbatim="got a cat!")
    branch(journal)
    question(journal)
    journal.reconcile()
    return oslo


def notes(journal, count, **fields):
    """With a judge that finds every pair in conflict, they are one tangle."""
    said = journal.append_many(
        {"statement": f"Dana's locker is number {number}", "subjects": ["Dana"], **fields}
        for number in range(count)
    )
    journal.reconcile()
    return said
