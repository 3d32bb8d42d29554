import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import DatabaseError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from belief_journal import InvalidEntry, Journal, TurnContext, WindowTurn
from belief_journal.capture import generate_candidates
from belief_journal.exceptions import IdempotencyConflict
from belief_journal.index import writer
from belief_journal.models import ResolutionRecord
from tests.capture.setting import DANA, PASSWORD, context
from tests.reading import believed, index_rows

ATLAS = "she's been on Atlas since March"


def reasons(captured):
    return [skip.reason for skip in captured.skipped]


def test_an_entry_keeps_who_said_what_and_when(journal):
    (entry,) = journal.capture(ATLAS, turn_id="t-41", context=context(DANA), tags=["hr"]).entries
    assert (entry.verbatim, entry.speaker, entry.turn_id) == (ATLAS, "user", "t-41")
    assert entry.tags == ("hr", "res:resolved")
    assert entry.captured_at == datetime(2026, 9, 1, 17, tzinfo=UTC)
    assert (entry.valid_from, entry.valid_from_given) == (datetime(2026, 3, 1, 8, tzinfo=UTC), True)
    assert journal.get(entry.id) == entry


def test_a_deadline_is_on_the_sheet_before_its_day(journal):
    journal.capture("The slides are due Friday", context=context())
    assert believed(journal, as_of="2026-09-02T00:00Z") == ["The slides are due Friday 2026-09-04."]


def test_what_asserts_nothing_is_skipped_with_a_reason(journal):
    captured = journal.capture(
        "Hi there! Thanks a lot. Ada likes tea. What time is it? Sounds great."
    )
    assert [entry.statement for entry in captured.entries] == ["Ada likes tea."]
    assert reasons(captured) == ["greeting", "thanks", "question", "small_talk"]


def test_what_the_agent_says_is_inferred(journal):
    speakers = ("user", "assistant", journal.agent_id)
    captured = [journal.capture("Ada likes tea", context=context(speaker=s)) for s in speakers]
    assert [turn.entries[0].stated for turn in captured] == [True, False, False]


def test_only_the_sentence_with_a_secret_is_skipped(journal):
    captured = journal.capture(f"Ada likes tea. My password is {PASSWORD}. Ben rows.", turn_id="t")
    assert [entry.statement for entry in captured.entries] == ["Ada likes tea.", "Ben rows."]
    (skip,) = captured.skipped
    assert (skip.candidate_id, skip.reason, skip.rule) == (
        "t:sentence:1",
        "never_record",
        "password",
    )
    assert PASSWORD not in repr(captured) + repr([e.detail for e in journal.entries()])


def test_a_secret_is_caught_across_sentences_and_turns(journal):
    for text, window in (
        (f"It's {PASSWORD}", ["What is your password?"]),
        (f"Here is the password. It is {PASSWORD}", []),
        (
            "-----BEGIN " + "PRIVATE KEY-----\nAbc.\n\nDef hunter\n-----END " + "PRIVATE KEY-----",
            [],
        ),
    ):
        assert "never_record" in reasons(journal.capture(text, context=context(*window)))
    assert not [entry for entry in journal.entries() if "hunter" in entry.statement]


def test_a_turn_is_one_round_trip(journal, round_trips):
    journal.capture("Ada likes tea")
    round_trips.clear()
    assert len(journal.capture("Ben rows. Kai sings.").entries) == 2
    assert len(round_trips) == 1


def test_a_repeated_turn_gives_the_first_result_and_writes_nothing(journal):
    text = "Hello! Ada likes tea. Ben left yesterday."
    first = journal.capture(text, turn_id="t")
    assert journal.capture(text, turn_id="t") == first
    assert journal.capture(text, turn_id="t", defer=True) == first
    assert len(journal.entries()) == 2


def test_a_turn_sent_by_many_at_once_lands_once(journal):
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda _: journal.capture("Ada likes tea", turn_id="t"), range(8))
        assert len({captured.entries[0].id for captured in found}) == 1


@pytest.mark.parametrize("other", ["Ada likes gin.", "Ada likes tea. Ben rows."])
@pytest.mark.parametrize("defer", [False, True])
def test_a_turn_id_cannot_be_used_for_other_words(journal, other, defer):
    journal.capture("Ada likes tea.", turn_id="t", defer=defer)
    with pytest.raises(IdempotencyConflict, match="turn_id"):
        journal.capture(other, turn_id="t")


def test_a_repeat_does_not_bring_back_what_was_erased(journal):
    journal.capture("Ada likes tea. Ben rows.", turn_id="t")
    journal.erase_subject("ada")
    again = journal.capture("Ada likes tea. Ben rows.", turn_id="t")
    assert (reasons(again), believed(journal)) == (["erased"], ["Ben rows."])


def test_a_journal_with_tags_writes_them_and_has_its_own_turn_ids(journal):
    support, sales = (Journal(journal.agent_id, tags=[tag]) for tag in ("support", "sales"))
    support.capture("Ada likes tea", turn_id="t")
    sales.capture("Ben rows", turn_id="t", defer=True)
    journal.reconcile()
    assert (believed(support), believed(sales)) == (["Ada likes tea"], ["Ben rows"])


@pytest.mark.parametrize("defer", [False, True])
def test_switched_off_it_stores_plain_sentences(journal, configure, defer):
    configure(RESOLVER=None)
    journal.capture(f"Hi! {ATLAS}", context=context(DANA), defer=defer)
    journal.reconcile()
    (entry,) = journal.entries(kinds=["assert"])
    assert (entry.statement, entry.verbatim, entry.tags) == (ATLAS, ATLAS, ())
    assert entry.valid_from == entry.captured_at
    assert not ResolutionRecord.objects.exists()


def test_resolution_records_follow_and_are_rebuilt(journal, monkeypatch):
    journal.capture(ATLAS, turn_id="t-41", context=context(*["Ok."] * 9, DANA))
    with monkeypatch.context() as broken, pytest.raises(DatabaseError):
        broken.setattr(writer, "_make_equal", lambda *_: (_ for _ in ()).throw(DatabaseError))
        journal.reconcile()
    assert len(believed(journal)) == 1
    journal.reconcile()
    row = ResolutionRecord.objects.get(agent_id="agent-1", candidate_id="t-41:sentence:0")
    assert (row.status, row.timezone, row.window_truncated) == (
        "resolved",
        "America/Los_Angeles",
        True,
    )
    live = index_rows()
    ResolutionRecord.objects.all().delete()
    journal.replay(rebuild=True)
    assert index_rows() == live


def test_a_resolver_that_breaks_its_contract_degrades(journal, configure):
    class Careless:
        def resolve(self, turn, candidates):
            return ["nonsense"] * len(candidates)

    configure(RESOLVER=Careless)
    assert journal.capture("Ada likes tea").entries[0].tags == ("res:degraded",)


@pytest.mark.parametrize(
    ("field", "arguments"),
    [
        ("text", {"text": " "}),
        ("text", {"text": 7}),
        ("text", {"text": "x" * 100_001}),
        ("text", {"text": "Go on. " * 1001}),
        ("turn_id", {"turn_id": ""}),
        ("context", {"context": {"speaker": "user"}}),
        ("tags", {"tags": "hr"}),
        ("tags", {"tags": ["res:resolved"]}),
        ("defer", {"defer": "yes"}),
        ("stated", {"stated": 1}),
        ("metadata", {"metadata": [1]}),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(journal, field, arguments):
    with pytest.raises(InvalidEntry) as raised:
        journal.capture(**{"text": "Ada likes tea", **arguments})
    assert (raised.value.field, journal.entries()) == (field, [])


@pytest.mark.parametrize(
    "header",
    [
        {"timezone": "Mars/Olympus"},
        {"timezone": "../etc"},
        {"captured_at": "soon"},
        {"speaker": 3},
        {"window": "hello"},
        {"window": ["hello"]},
    ],
)
def test_a_bad_header_names_its_field(configure, header):
    with pytest.raises(InvalidEntry, match=next(iter(header))):
        TurnContext(**header)


@pytest.mark.parametrize("instant", [None, math.nan, math.inf, -math.inf])
def test_a_time_that_is_not_finite_means_now_with_a_warning(clock, caplog, instant):
    assert (
        TurnContext(captured_at=instant).captured_at == clock.now == TurnContext.now().captured_at
    )
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("sizes", "kept"), [([10] * 8, 8), ([10] * 9, 8), ([2000, 2000], 2), ([1, 2000, 2000], 2)]
)
def test_the_window_drops_its_oldest_turns_and_says_so(configure, sizes, kept):
    turns = [WindowTurn(str(index), "user", "x" * size) for index, size in enumerate(sizes)]
    assert TurnContext(window=turns).bounded_window() == (tuple(turns[-kept:]), kept < len(turns))


def test_a_long_last_turn_keeps_its_last_sentences(configure):
    (turn,), truncated = context("It goes on. " * 500 + DANA).bounded_window()
    assert truncated and turn.text.endswith(DANA) and len(turn.text) <= 4000


def test_the_async_versions_capture(journal):
    asyncio.run(journal.acapture("Ada likes tea"))
    asyncio.run(journal.acapture_messages([{"role": "user", "content": "Ben rows"}]))
    assert (len(believed(journal)), asyncio.run(journal.aquestions())) == (2, [])


PIECES = """I you we she her it they the my Dana report since by March Friday 3 next week and is
    's 'm likes not , . ? ! " - ``` \\n 😀 İ 小林。 2026-09-04 Dr. thanks remember that"""
TEXTS = st.text() | st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=14).map(" ".join)


@given(TEXTS)
def test_candidates_have_exact_offsets_and_lose_no_word(text):
    found = generate_candidates("t", text)
    assert all(c.text == text[c.start : c.end] == c.text.strip() != "" for c in found)
    assert [c.candidate_id for c in found] == [f"t:sentence:{n}" for n in range(len(found))]
    assert [*filter(str.isalpha, text)] == [*filter(str.isalpha, "".join(c.text for c in found))]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(TEXTS, TEXTS)
def test_the_local_resolver_has_an_answer_for_any_text(journal, text, earlier):
    try:
        captured = journal.capture(text, context=context(earlier))
    except InvalidEntry as error:
        assert error.field in ("text", "window[0].text")
        return
    for entry in captured.entries:
        assert entry.verbatim in text
        assert "res:degraded" not in entry.tags
