import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from belief_journal import (
    InvalidEntry,
    Journal,
    JournalError,
    JournalUnavailable,
    TurnContext,
    WindowTurn,
)
from belief_journal.monitoring.verify import verify
from belief_journal.transfer import BadFile, ImportStopped, export_lines, import_file, restoring
from belief_journal.writing.draft import Draft
from tests.model.machine import JournalMachine
from tests.model.test_model import QUICK
from tests.reading import believed

DANA = {"subjects": ["dana"], "claim_type": "trait"}


@pytest.fixture
def export(tmp_path):
    def save(journal, edit=lambda lines: lines):
        path = tmp_path / "export.jsonl"
        path.write_bytes(b"".join(edit(list(export_lines(journal)))))
        return path

    return save


@pytest.fixture
def story(journal, judge):
    judge.says("update", "Dana moved to Lima", "Dana lives in Oslo")
    journal.append("Dana lives in Oslo", metadata={"n": [1.5, None, "ø\u2028"]}, **DANA)
    journal.append("Dana moved to Lima", idempotency_key="moved", **DANA)
    journal.append("Sam sings", subjects=["sam"])
    journal.erase(journal.append("Dana owes money", **DANA).id)
    window = [WindowTurn("t-0", "sam", "I met Ruth and Maria.")]
    journal.capture("She plays chess.", context=TurnContext(window=window))
    journal.reconcile()
    return journal


def test_any_journal_comes_back_the_same_on_both_clocks(configure, export, monkeypatch):
    configure(JUDGE=JournalMachine.judge)
    monkeypatch.setattr(restoring, "ROWS_PER_WRITE", 7)

    class Restored(JournalMachine):
        def check(self):
            self.instants.append(self.clock.advance(hours=1))

        def teardown(self):
            try:
                self.compare(self.journal, Journal(f"copy-{self.journal.agent_id}"))
            finally:
                super().teardown()

        def compare(self, original, copy):
            import_file(export(original), copy.agent_id)
            assert copy.entries() == original.entries()
            assert copy.disjuncts() == original.disjuncts()
            assert copy.beliefs.belief("diet") == original.beliefs.belief("diet")
            for instant in self.instants[::3]:
                for clocks in ({}, {"as_of": instant}, {"known_at": instant}):
                    ours, theirs = (j.sheet(limit=500, **clocks).claims for j in (copy, original))
                    assert ours == theirs
            assert verify(copy) == {}
            self.judge.down = False
            copy.reconcile()
            assert not any(claim.pending for claim in copy.sheet(limit=500).claims)

    run_state_machine_as_test(
        Restored, settings=settings(QUICK, max_examples=12, phases=[Phase.generate])
    )


def test_a_restored_journal_asks_no_judge_and_keeps_its_receipts(story, judge, export, configure):
    path, sheet, questions = export(story), story.sheet(), story.questions()
    configure(KEY_PREFIX=f"{story._store.server.settings.KEY_PREFIX}-elsewhere")
    judge.calls.clear()
    assert import_file(path).added == len(story.entries())
    assert (story.reconcile().reconciled, judge.calls) == (0, [])
    assert story.sheet_from_receipt(sheet.receipt).serialize() == sheet.serialize()
    assert story.questions() == questions != []
    assert story.append("Dana moved to Lima", idempotency_key="moved", **DANA).seq == 2
    assert import_file(path).added == 0


def test_what_was_erased_or_still_waits_is_carried_over(journal, export):
    journal.append("Dana owes money")
    journal.erase_all()
    journal.capture("I live in Lima.", context=TurnContext(speaker="Dana"), defer=True)
    path, copy = export(journal), Journal("copy")
    import_file(path, "copy")
    assert b"owes" not in path.read_bytes()
    assert (copy.entries(), verify(copy)) == (journal.entries(), {})
    assert import_file(path, "copy").added == 0
    copy.reconcile()
    assert believed(copy) == ["Dana lives in Lima."]


def test_a_restore_that_stops_says_where_and_goes_on_from_there(story, judge, export, monkeypatch):
    monkeypatch.setattr(restoring, "ROWS_PER_WRITE", 3)
    path, copy, commit = export(story), Journal("copy"), Draft.commit

    def fail_after_one(draft):
        if draft.snapshot.state.position:
            raise JournalUnavailable("Redis is unavailable.")
        return commit(draft)

    with monkeypatch.context() as broken, pytest.raises(ImportStopped, match="up to line 4 is in"):
        broken.setattr(Draft, "commit", fail_after_one)
        import_file(path, "copy")
    assert copy.reconcile().reconciled == 0
    assert import_file(path, "copy").present == 3
    assert copy.entries() == story.entries()


def test_a_journal_with_other_entries_or_erased_since_is_left_alone(story, export):
    path = export(story)
    Journal("other").append("It rains")
    with pytest.raises(InvalidEntry, match="not empty"):
        import_file(path, "other", dry_run=True)
    story.erase_all()
    with pytest.raises(InvalidEntry, match="erased since"):
        import_file(path)
    assert believed(story) == []


def changed(index, **values):
    def edit(lines):
        lines[index] = json.dumps(json.loads(lines[index]) | values).encode() + b"\n"
        return lines

    return edit


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: lines[1:], "lacks the first line"),
        (lambda lines: lines[:3] + lines[4:], "line 4: seq: should be 3"),
        (lambda lines: lines + lines, "after the export's last line"),
        (changed(0, version=2), "version 1 only"),
        (changed(1, statement="My card is 4111 1111 1111 1111"), "line 2: statement: refused"),
        (changed(1, statement="x" * 20_001), "line 2: statement: has 20,001"),
        (changed(1, colour="red"), "line 2: colour"),
        (changed(1, recorded_at="2999-01-01T00:00:00Z"), "line 2: recorded_at"),
        (changed(1, origin="keyed"), "line 2: detail.key"),
        (changed(5, target="0" * 20), "line 6: target: names no earlier"),
    ],
)
def test_a_damaged_export_is_refused_whole(story, export, edit, cause):
    with pytest.raises((BadFile, InvalidEntry), match=cause):
        import_file(export(story, edit), "copy")
    assert Journal("copy").entries() == []


def test_an_erasure_during_an_export_stops_it_and_an_append_does_not(story):
    lines = export_lines(story)
    position = json.loads(next(lines))["position"]
    story.append("It rains")
    assert json.loads(list(lines)[-1])["entries"] == position
    next(lines := export_lines(story))
    story.erase_subject("sam")
    with pytest.raises(JournalError, match="erased during"):
        list(lines)


def test_the_commands_export_a_journal_or_a_subject(story, tmp_path):
    call_command("belief_export", "agent-1", subject="Dana", stdout=(out := StringIO()))
    lines = [json.loads(line) for line in out.getvalue().strip().split("\n")]
    assert [line["statement"] for line in lines if "statement" in line] == [
        "Dana lives in Oslo",
        "Dana moved to Lima",
    ]
    assert "supersede" in [line.get("kind") for line in lines]

    call_command("belief_export", "--agent", "agent-1", "-o", tmp_path / "all.jsonl")
    call_command("belief_import", tmp_path / "all.jsonl", agent="copy", stdout=StringIO())
    assert believed(Journal("copy")) == believed(story)
    with pytest.raises(CommandError, match="no journal"):
        call_command("belief_export", "nobody")
