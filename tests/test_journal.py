"""Appending, annotating and reading entries."""

import asyncio
import inspect
import pickle
from datetime import UTC, date, datetime

import pytest
from django.utils import timezone
from django.utils.safestring import mark_safe

import belief_journal
from belief_journal import (
    EntryNotFound,
    InvalidEntry,
    Journal,
    MemoryConflictError,
    NeverRecordError,
    register_kind,
)
from belief_journal.exceptions import IdempotencyConflict, LimitExceeded
from belief_journal.journal.beliefs import Beliefs
from tests.reading import annotation, believed, only

MARCH = datetime(2026, 3, 1, tzinfo=UTC)


def test_an_entry_comes_back_as_it_was_given(journal):
    given = {
        "subjects": ("Dana", "Atlas"),
        "claim_type": "goal",
        "stated": False,
        "topic": "aim",
        "tags": ("support",),
        "speaker": "Bo",
        "turn_id": "t-1",
        "verbatim": " she wants\r\nit ",
        "confidence": 0.25,
        "metadata": {"empty": [], "none": None, "big": 2**70, "nested": {"é": [0.1, {}]}},
        "captured_at": MARCH.replace(microsecond=123457),
        "valid_from": datetime(1901, 1, 1, 0, 0, 0, 1, UTC),
        "valid_to": datetime.max.replace(tzinfo=UTC),
    }
    entry = journal.append("Dana wants Atlas", **given)
    assert {name: getattr(entry, name) for name in given} == given
    assert journal.get(entry.id) == entry == journal.entries()[0]
    assert (entry.seq, entry.kind, entry.target, entry.valid_from_given) == (
        1,
        "assert",
        None,
        True,
    )


def test_an_append_is_one_round_trip(journal, round_trips):
    journal.append("first")
    round_trips.clear()
    journal.append("second", subjects=["dana"], idempotency_key="k")
    journal.append_many([{"statement": f"claim {i}"} for i in range(100)])
    assert len(round_trips) == 2


def test_making_a_journal_does_no_io(configure, round_trips):
    assert repr(Journal("a", tags=["x"])) == "Journal('a', tags=['x'])"
    assert round_trips == []


@pytest.mark.parametrize("agent_id", ["", "  ", None, 7, "a\0b", "x" * 256])
def test_a_bad_agent_id_is_refused(agent_id):
    with pytest.raises(ValueError, match="agent_id"):
        Journal(agent_id)


def test_agent_ids_that_look_like_keys_stay_apart(configure):
    ids = ["a", "A", "a:log", "{a}", "a}", "a*", "小林 b@c.d/e"]
    for agent_id in ids:
        Journal(agent_id).append(agent_id)
    assert [believed(Journal(agent_id)) for agent_id in ids] == [[agent_id] for agent_id in ids]


def test_recorded_times_rise_even_if_the_clock_falls(journal, clock):
    first = journal.append_many([{"statement": "a1"}, {"statement": "b1"}])
    clock.advance(days=-1)
    times = [entry.recorded_at for entry in (*first, journal.append("c1"))]
    assert times == sorted(set(times))
    assert len(believed(journal)) == 3


def test_a_fast_host_clock_does_not_hide_a_write(journal):
    entry = journal.append("said by a fast host", captured_at="2100-01-01")
    assert (entry.valid_from, entry.valid_from_given) == (entry.recorded_at, False)
    assert only(journal).entry_id == entry.id


@pytest.mark.parametrize(
    "spelling",
    [
        MARCH,
        date(2026, 3, 1),
        MARCH.timestamp(),
        "1772323200",
        "2026-03-01",
        "20260301",
        " 2026-03-01t00:00:00z ",
        "2026-03-01 00:00",
        "2026-03-01T02:00:00+02:00",
        "2026-03-01T02:00:00 02:00",
        "2026/03/01",
        "1 March 2026",
        "Mar 1, 2026",
        "Sun, 01 Mar 2026 00:00:00 GMT",
    ],
)
def test_a_time_is_read_as_people_write_it(journal, spelling):
    assert journal.append("x1", valid_from=spelling).valid_from == MARCH


def test_a_time_with_no_zone_is_in_the_current_one(journal):
    with timezone.override("Asia/Tokyo"):
        assert journal.append("x1", valid_from="2026-03-01T09:00").valid_from == MARCH


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (float("nan"), "not a time"),
        (float("inf"), "not a time"),
        (True, "not a time"),
        (1772323200000, "milliseconds"),
        ("1772323200000", "milliseconds"),
        ("03/04/2026", "day/month"),
        ("March 2026", "not a full date"),
        ("2026", "not a full date"),
        ("2026-02-30", "not a full date"),
        ("1 March 2026 9:00 CST", "not a full date"),
        ("soon", "not a full date"),
        ("", "not a full date"),
    ],
)
def test_a_doubtful_time_is_refused_with_the_cause(journal, value, cause):
    with pytest.raises(InvalidEntry, match=f"captured_at: .*{cause}"):
        journal.append("x1", captured_at=value)


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("statement", {"statement": " \n\u200b"}),
        ("statement", {"statement": None}),
        ("statement", {"statement": "a\ud800"}),
        ("statement", {"statement": "x" * 20_001}),
        ("statement", {"statement": "x" + "\u0301\u0316" * 9000}),
        ("subjects", {"subjects": "dana"}),
        ("subjects", {"subjects": ["dana", " "]}),
        ("subjects", {"subjects": [str(i) for i in range(101)]}),
        ("tags", {"tags": "support"}),
        ("tags", {"tags": [1]}),
        ("claim_type", {"claim_type": 3}),
        ("stated", {"stated": "no"}),
        ("confidence", {"confidence": float("nan")}),
        ("confidence", {"confidence": 1.5}),
        ("metadata", {"metadata": [1]}),
        ("metadata", {"metadata": {1: 2}}),
        ("metadata", {"metadata": {"a": float("nan")}}),
        ("metadata", {"metadata": {"a": MARCH}}),
        ("metadata", {"metadata": nested(40)}),
        ("metadata", {"metadata": {"a": "x " * 40_000}}),
        ("valid_to", {"valid_from": "2026-03-02", "valid_to": "2026-03-01"}),
        ("valid_to", {"valid_to": "2020-01-01"}),
        ("subject", {"subject": "dana"}),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(journal, field, fields):
    with pytest.raises(InvalidEntry, match=f"^{field}: "):
        journal.append(**{"statement": "fine", **fields})
    with pytest.raises(InvalidEntry, match=rf"^claims\[1\].{field}: "):
        journal.append_many([{"statement": "fine"}, {"statement": "fine", **fields}])
    assert journal.entries() == []


def test_a_batch_has_limits(journal):
    endless = ({"statement": "x1"} for _ in iter(int, 1))
    for batch in (endless, [{"statement": "word " * 4000}] * 101):
        with pytest.raises(LimitExceeded, match="claims"):
            journal.append_many(batch)
    assert journal.append_many([]) == journal.entries() == []


def test_the_longest_text_is_stored_and_searchable(journal):
    text = "".join(chr(0x4E00 + i) for i in range(20_000))
    entry = journal.append(text)
    assert believed(journal, text[-2:]) == [text]
    assert journal.erase(entry.id).entries == 1


def test_subclasses_of_text_are_stored_as_text(journal):
    entry = journal.append(
        mark_safe("<b>"), metadata={"a": mark_safe("<i>")}, tags=[mark_safe("t")]
    )
    assert (type(entry.statement), journal.get(entry.id).metadata) == (str, {"a": "<i>"})


@pytest.mark.parametrize(
    ("given", "kept"),
    [(" Preference ", "preference"), ("ＧＯＡＬ", "goal"), ("x", "note"), (None, "note")],
)
def test_claim_types_are_normalised(journal, given, kept):
    assert journal.append("x1", claim_type=given).claim_type == kept


@pytest.mark.parametrize("method", ["confirm", "retract", "get", "explain", "annotations", "erase"])
def test_a_missing_or_foreign_target_is_not_found(journal, method):
    foreign = Journal("agent-2").append("theirs")
    for entry_id in (foreign.id, "nonsense", ""):
        with pytest.raises(EntryNotFound):
            getattr(journal, method)(entry_id)
    assert journal.entries() == []


def test_only_a_claim_can_be_confirmed_or_superseded(journal):
    note = journal.confirm(journal.append("x1").id)
    with pytest.raises(InvalidEntry, match="target"):
        journal.supersede(note.id, "y1")


def test_a_replacement_keeps_the_old_claims_filing_but_not_its_speaker(journal):
    old = journal.append(
        "mornings", subjects=["dana"], claim_type="goal", topic="t", tags=["a"], speaker="Ann"
    )
    new = journal.supersede(old.id, "afternoons", speaker="Bo")
    assert (new.subjects, new.claim_type, new.topic, new.tags) == (("dana",), "goal", "t", ("a",))
    assert (journal.get(old.id), new.speaker) == (old, "Bo")
    assert only(journal).provenance.supersedes == (old.id,)
    assert annotation(journal, old, "supersede").valid_from == new.valid_from


def test_superseded_was_true_until_then_and_retracted_never_was(journal):
    old = journal.append("old", valid_from="2020-01-01")
    new = journal.supersede(old.id, "new", valid_from="2022-01-01")
    assert believed(journal, as_of="2021-01-01") == ["old"]
    assert believed(journal, known_at=old.recorded_at) == ["old"]
    assert believed(journal, known_at=new.recorded_at) == ["new"]
    journal.retract(old.id)
    assert believed(journal, as_of="2021-01-01") == []
    assert believed(journal, as_of="2021-01-01", known_at=new.recorded_at) == ["old"]


def test_retracting_the_middle_of_a_chain_leaves_the_first_until_the_last(journal):
    a = journal.append("A1")
    b = journal.supersede(a.id, "B1")
    c = journal.supersede(b.id, "C1")
    journal.retract(b.id)
    assert (believed(journal, as_of=b.valid_from), believed(journal)) == (["A1"], ["C1"])
    undo = journal.retract(c.id)
    assert believed(journal) == ["A1"]
    journal.retract(undo.id)
    assert believed(journal) == ["C1"]


def test_a_chain_can_be_deeper_than_the_stack(journal):
    chain = [journal.append("link 0")]
    for i in range(1, 1100):
        chain.append(journal.supersede(chain[-1].id, f"link {i}"))
    assert believed(journal) == ["link 1099"]
    assert believed(journal, as_of=chain[3].valid_from) == ["link 3"]
    journal.retract(chain[-1].id)
    assert believed(journal) == ["link 1098"]


def test_rival_corrections_that_tie_are_both_uncertain(journal):
    old = journal.append("old", valid_from="2020-01-01")
    for text in ("left", "right"):
        journal.supersede(old.id, text, valid_from="2022-01-01")
    sheet = journal.sheet(limit=1)
    assert [claim.uncertain for claim in sheet.claims] == [True, True]
    assert "unresolved contradiction" in sheet.warnings[0]
    journal.confirm(sheet.claims[0].entry_id)
    assert believed(journal, policy={"prefer": "confirmed"}) == [sheet.claims[0].statement]


def test_a_whole_class_is_retracted_and_restored_as_one(journal):
    first, *_ = journal.append_many([{"statement": "tea"}] * 3)
    journal.reconcile()
    undo = journal.retract(journal.retract(first.id).id)
    assert (undo.kind, only(journal).confirmations) == ("retract", 2)
    retraction = journal.retract(first.id, whole_class=True)
    assert believed(journal) == []
    journal.retract(retraction.id)
    assert only(journal).confirmations == 2


def test_a_write_sent_twice_lands_once(journal):
    def writes():
        entry = journal.append("old", idempotency_key="a")
        return [
            entry,
            journal.append_many([{"statement": "b1"}, {"statement": "c1"}], idempotency_key="b"),
            journal.confirm(entry.id, idempotency_key="c"),
            journal.supersede(entry.id, "new", idempotency_key="d"),
            journal.retract(entry.id, idempotency_key="e"),
        ]

    assert writes() == writes()
    assert len(journal.entries()) == 7
    with pytest.raises(IdempotencyConflict, match="different"):
        journal.append("other", idempotency_key="a")


def test_entries_page_by_seq(journal):
    entries = journal.append_many({"statement": f"n{i}"} for i in range(10))
    journal.confirm(entries[0].id)
    assert journal.entries(after=2, limit=3) == entries[2:5]
    assert journal.entries(before=4, newest_first=True) == entries[2::-1]
    assert [entry.kind for entry in journal.entries(kinds=["confirm"])] == ["confirm"]
    assert list(journal.iter_entries()) == journal.entries()


def test_a_registered_kind_can_be_written_and_an_unknown_one_read(journal, monkeypatch):
    monkeypatch.setattr("belief_journal.core.kinds._registered", registry := {})
    claim = journal.append("x1")
    with pytest.raises(InvalidEntry, match="not a registered kind"):
        journal.annotate("flag", claim.id)
    register_kind("flag", permanent=True), register_kind("flag", permanent=True)
    register_kind("audit", targetless=True)
    for name in ("flag", "merge"):
        with pytest.raises(InvalidEntry, match=name):
            register_kind(name)
    flag, _ = journal.annotate("flag", claim.id, reason="odd"), journal.annotate("audit")
    with pytest.raises(InvalidEntry, match="cannot be undone"):
        journal.retract(flag.id)
    registry.clear()
    journal.reconcile()
    assert (journal.annotations(claim.id)[0], believed(journal)) == (flag, ["x1"])
    assert "'flag'" in str(journal.explain(claim.id))


def test_explain_tells_the_story_of_a_claim(journal):
    old = journal.append("Oslo", speaker="Ann")
    new = journal.supersede(old.id, "Lima", reason="moved")
    explanation = journal.explain(old.id)
    assert (explanation.holds, explanation.status) == (False, "superseded")
    assert [(s.kind, s.related, s.reason) for s in explanation.steps] == [
        ("assert", None, None),
        ("supersede", new.id, "moved"),
    ]
    assert "by Ann" in str(explanation) and "“Lima”" in str(explanation)
    assert journal.explain(old.id, known_at=old.recorded_at).holds
    closure = annotation(journal, old, "supersede")
    journal.retract(closure.id)
    assert journal.explain(old.id).steps[1].undone
    assert (journal.explain(old.id).holds, journal.explain(closure.id).status) == (True, "undone")


def test_every_write_path_screens_for_secrets(journal):
    secret, entry = "my password is " + "hunter2!x", journal.append("x1")
    writes = [
        lambda: journal.append(secret),
        lambda: journal.append("x1", verbatim=secret),
        lambda: journal.append("x1", metadata={"a": [{"password": "hunter2!x"}]}),
        lambda: journal.append_many([{"statement": secret}]),
        lambda: journal.supersede(entry.id, secret),
        lambda: journal.retract(entry.id, reason=secret),
        lambda: journal.confirm(entry.id, metadata={"a": secret}),
        lambda: journal.beliefs.upsert("login", {"a": secret}),
        lambda: journal.beliefs.upsert("password", "hunter2!x"),
    ]
    for write in writes:
        with pytest.raises(NeverRecordError) as raised:
            write()
        assert "hunter2" not in str(raised.value)
    assert journal.entries() == [entry]


@pytest.mark.parametrize("interface", [Journal, Beliefs])
def test_each_method_has_an_async_version(interface):
    public = {
        name for name, _ in inspect.getmembers(interface, inspect.isfunction) if name[0] != "_"
    }
    versions = {name for name in public if inspect.iscoroutinefunction(getattr(interface, name))}
    assert {f"a{name}" for name in public - versions - {"iter_entries"}} == versions


def test_async_versions_do_the_same(journal):
    async def story():
        await asyncio.gather(*(journal.aappend(f"claim {i}") for i in range(20)))
        await journal.beliefs.aupsert("diet", "fish")
        return await journal.asheet(limit=50), await journal.beliefs.aprofile("diet")

    sheet, record = asyncio.run(story())
    assert (len(sheet.claims), record.value) == (21, "fish")


def test_errors_and_journals_cross_process_boundaries():
    error = pickle.loads(pickle.dumps(MemoryConflictError("diet", 1, 2)))
    assert (error.live_version, "version 2" in str(error)) == (2, True)
    assert pickle.loads(pickle.dumps(Journal("a", tags=["t"]))).tags == ("t",)


def test_the_public_names_are_few_and_all_there():
    assert len([getattr(belief_journal, name) for name in belief_journal.__all__]) <= 25
