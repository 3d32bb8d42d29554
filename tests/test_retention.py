"""The `RETENTION` setting."""

from io import StringIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from belief_journal import Journal, conf, tasks
from belief_journal.erasure import retention
from tests.reading import believed


def left(journal):
    return sorted(e.statement for e in journal.entries(kinds=["assert"]) if not e.erased)


def test_nothing_is_erased_by_default(journal, clock):
    journal.retract(journal.append("Ada rows").id)
    clock.advance(days=9999)
    tasks.sweep()
    assert left(journal) == ["Ada rows"]


def test_claims_go_some_time_after_the_journal_learned_that_they_ended(journal, clock, configure):
    configure(RETENTION={"ended_days": 30})
    old = journal.append("Ada lives in Bath", valid_from="2001-01-01")
    wrong = journal.append("Ada skis")
    journal.append("Ada is away", valid_to="2026-09-02")
    journal.append("Ada will move", valid_from="2030-01-01")
    clock.advance(days=100)
    journal.supersede(old.id, "Ada lives in York", valid_from="2005-01-01")
    journal.retract(wrong.id)
    clock.advance(days=29)
    tasks.sweep()
    assert [e.erased for e in journal.entries(limit=4)] == [False, False, True, False]
    clock.advance(days=2)
    tasks.sweep()
    assert left(journal) == ["Ada lives in York", "Ada will move"]
    assert [(r.kind, r.entries) for r in journal.erasures()] == [("retention", 1), ("retention", 2)]


def test_claims_go_past_an_age_by_type_or_tag(journal, clock, configure):
    rules = [{"days": 10, "tag": "Health"}, {"days": 20, "claim_type": "deadline"}]
    configure(RETENTION={"max_age": rules})
    journal.append("flu", tags=["health"]), journal.append("due", claim_type="deadline")
    journal.append("kept")
    for expected in (["due", "kept"], ["kept"]):
        clock.advance(days=11)
        tasks.sweep()
        assert left(journal) == expected


def test_an_idle_journal_goes_once_and_retention_keeps_none_alive(journal, clock, configure):
    configure(RETENTION={"idle_days": 50, "ended_days": 30})
    journal.retract(journal.append("Ada skis").id), journal.append("Ada rows")
    clock.advance(days=40)
    (active := Journal("agent-2")).append("Ben rows")
    tasks.sweep()
    for days in (11, 0, 30):
        clock.advance(days=days)
        tasks.sweep()
    assert (believed(journal), believed(active)) == ([], ["Ben rows"])
    assert [r.entry_ids is None for r in journal.erasures()] == [False, True]


def test_a_sweep_does_a_bounded_part_and_the_next_goes_on(configure, clock, monkeypatch):
    configure(RETENTION={"max_age": [{"days": 1}]})
    monkeypatch.setattr(retention, "_PAGE", 10)
    monkeypatch.setattr(retention, "ENTRIES_PER_SWEEP", 20)
    journals = [Journal(f"agent-{i}") for i in range(2)]
    for journal in journals:
        journal.append_many({"statement": f"fact{i}"} for i in range(30))
    clock.advance(days=2)
    counts = [60]
    for _ in range(8):
        retention.sweep()
        counts.append(sum(len(left(journal)) for journal in journals))
    assert (counts[1], counts[-1]) == (40, 0)


def test_a_dry_run_says_what_would_go_and_erases_nothing(journal, clock, configure, caplog):
    journal.append("Ada rows")
    clock.advance(days=2)
    configure(RETENTION={"max_age": [{"days": 1}], "dry_run": True})
    tasks.sweep()
    assert "would erase 1 claims of journal 'agent-1'" in caplog.text
    configure(RETENTION={"max_age": [{"days": 1}]})
    call_command("belief_retention", "--dry-run", stdout=(out := StringIO()))
    assert ("Would erase 1 claims" in out.getvalue(), left(journal)) == (True, ["Ada rows"])
    call_command("belief_retention", stdout=out)
    assert left(journal) == []


@pytest.mark.parametrize(
    "policy",
    [
        {"ended_day": 3},
        {"idle_days": 0},
        {"max_age": [{"days": 1, "tags": "health"}]},
        {"max_age": [{"days": 1, "tag": ""}]},
        {"max_age": [{"days": 1, "claim_type": "notes"}]},
    ],
)
def test_a_mistyped_rule_is_refused_and_never_means_everything(configure, policy):
    configure(RETENTION=policy)
    with pytest.raises(ImproperlyConfigured, match="RETENTION"):
        conf.settings()
