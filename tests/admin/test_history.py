import pytest

from belief_journal import Journal, register_kind
from belief_journal.admin import wording
from belief_journal.core.fold import Status
from belief_journal.reading.browse import history
from tests.admin.stories import disjunct, move, say
from tests.admin.visiting import pages_of


def read_on(page):
    """The statements of a page and of every page after it."""
    found = list(page.statements)
    while label := next(filter(page.has_link, ("Older", "Search further back")), None):
        found += (page := page.follow(label)).statements
    return found


def test_history_tells_what_happened_in_sentences_and_shows_no_id(alice, journal, judge):
    _, lima = move(journal, judge)
    say(journal, "Dana moved to Lima.", speaker="Ines")
    journal.retract(journal.confirm(lima.id, by="bob").id, reason="wrong claim")
    disjunct(journal, judge)
    journal.settle(journal.disjuncts()[0].id, "both", by="bob")
    text = alice.open(pages_of(journal).history()).text
    for sentence in (
        "Dana lives in Oslo was replaced by Dana moved to Lima from 1 Mar 2024 · the reconciler",
        "Replaced by Dana moved to Lima",
        "Dana moved to Lima was said again by Ines",
        "Undone: Dana moved to Lima was confirmed",
        "wrong claim",
        "was settled: both are true · bob",
    ):
        assert sentence in text
    assert not any(entry.id in text for entry in journal.entries())
    assert "was reconciled" not in text
    assert "was reconciled" in alice.open(pages_of(journal).history(kind="*")).text


def test_every_kind_of_entry_has_a_sentence_and_a_page(alice, journal, judge):
    register_kind("admin-test.flag")
    register_kind("admin-test.mark", targetless=True)
    oslo, lima = move(journal, judge)
    journal.annotate("admin-test.flag", oslo.id)
    journal.retract(journal.annotate("admin-test.mark").id)
    journal.retract(journal.retract(journal.retract(lima.id).id).id)
    journal.capture("I like tea.", defer=True)
    journal.erase(oslo.id)
    links = pages_of(journal)
    text = alice.open(links.history(kind="*")).text
    for sentence in (
        "an erased claim was annotated as “admin-test.flag”",
        "Undone: The journal was annotated as “admin-test.mark”",
        "Restored: Dana moved to Lima was retracted",
        "A turn of conversation arrived",
        "An entry was erased",
    ):
        assert sentence in text
    assert {alice.open(links.entry(entry.id)).status for entry in journal.entries()} == {200}
    journal.erase_all(by="bob")
    assert "The whole journal was erased · bob" in alice.open(links.history()).text
    assert {alice.open(links.entry(entry.id)).status for entry in journal.entries()} == {200}


def test_every_rule_and_status_has_words_that_can_be_translated():
    assert set(Status) == set(wording.STATUSES) == set(wording.SUMMARIES)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "Running shoe"}, ["shoes"]),
        ({"q": "runs"}, ["shoes", "runs"]),
        ({"subject": "SAM"}, ["tea"]),
        ({"claim_type": "goal"}, ["shoes"]),
        ({"tag": "health"}, ["runs"]),
        ({"speaker": "ines"}, ["tea", "runs"]),
        ({"speaker": "Ines", "subject": "dana"}, ["runs"]),
        ({"kind": "assert"}, ["shoes", "tea", "runs"]),
        ({"kind": "retract", "subject": "dana"}, ["runs"]),
        ({"since": "2026-09-02"}, ["shoes", "tea"]),
        ({"until": "2026-09-02"}, ["tea", "runs"]),
        ({"since": "2026-09-02", "until": "2026-09-02"}, ["tea"]),
        ({"since": "2026-09-02", "subject": "dana"}, ["shoes", "runs"]),
        ({"until": "2025-12-31", "clock": "began"}, ["tea"]),
        ({"since": "2026-01-01", "clock": "began"}, ["shoes", "runs"]),
        ({"since": "2030-01-01", "until": "9999-12-31"}, []),
        ({"q": "zebra"}, []),
    ],
)
def test_history_is_filtered(alice, journal, judge, clock, query, found):
    runs = say(journal, "Dana runs", speaker="Ines", tags=["health"])
    clock.advance(days=1)
    say(journal, "Sam likes tea", subjects=["Sam"], speaker="Ines", valid_from="2020-01-01")
    clock.advance(days=1)
    say(journal, "Dana wants running shoes", "goal")
    journal.retract(runs.id)
    page = alice.open(pages_of(journal).history(**query))
    assert [statement.split()[-1] for statement in page.statements] == found


@pytest.mark.parametrize(
    "query", [{}, {"subject": "dana"}, {"speaker": "Sam"}, {"q": "fact", "speaker": "Sam"}]
)
@pytest.mark.parametrize("cramped", [False, True])
def test_the_pages_hold_each_match_once_even_when_a_search_runs_out(
    alice, journal, monkeypatch, query, cramped
):
    if cramped:
        monkeypatch.setattr(history, "_LOG_STRIDES", (10, 30))
        monkeypatch.setattr(history, "_DOCUMENTS_PER_PAGE", 35)
        monkeypatch.setattr(history, "_BODIES_PER_PAGE", 30)
    speakers = ["Ines", "Sam"] * 60
    entries = journal.append_many(
        {"statement": f"Fact {number}", "subjects": ["Dana"], "speaker": speaker}
        for number, speaker in enumerate(speakers)
    )
    for entry in entries[::7]:
        journal.retract(entry.id)
    wanted = [e.statement for e in entries[::-1] if query.get("speaker", e.speaker) == e.speaker]
    assert read_on(alice.open(pages_of(journal).history(**query))) == wanted


def test_a_cursor_keeps_its_place_while_the_agent_writes(alice, journal):
    journal.append_many({"statement": f"Fact {number}"} for number in range(52))
    page = alice.open(pages_of(journal).history())
    journal.append("One more")
    assert page.follow("Older").statements == ["Fact 1", "Fact 0"]


def test_a_day_is_found_exactly_in_a_long_log(alice, journal, clock):
    for day, count in enumerate((317, 3, 211)):
        journal.append_many({"statement": f"Day {day}"} for _ in range(count))
        clock.advance(days=1)
    page = alice.open(pages_of(journal).history(since="2026-09-02", until="2026-09-02"))
    assert page.statements == ["Day 1"] * 3


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ({"q": "the"}, "too common"),
        ({"since": "soon"}, "Enter a valid date"),
        ({"since": "0001-01-01"}, "outside the years"),
        ({"since": "2026-02-01", "until": "2026-01-01"}, "before the first day"),
        ({"cursor": "zz"}, "link is damaged"),
        ({"subject": "a\0b"}, "Null characters"),
    ],
)
def test_a_bad_filter_is_named(alice, journal, query, problem):
    journal.append("Dana runs")
    assert problem in alice.open(pages_of(journal).history(**query)).text


def test_a_journal_that_does_not_exist_is_not_found(alice):
    links = pages_of(Journal("nobody"))
    urls = (links.history(), links.sheet(), links.timeline(), links.changes(), links.erase())
    assert {alice.open(url).status for url in (*urls, links.entry("a" * 20))} == {404}


@pytest.mark.parametrize(
    "query", [{"speaker": "bob"}, {"kind": "retract"}, {"since": "2026-09-05"}]
)
def test_a_subjects_history_finds_what_was_done_to_its_claims(alice, journal, clock, query):
    runs = say(journal, "Dana runs", captured_at="2026-08-20", valid_from="2020-01-01")
    say(journal, "Dana swims")
    clock.advance(days=5)
    journal.retract(runs.id, by="bob")
    page = alice.open(pages_of(journal).history(subject="dana", **query))
    assert page.statements == ["Dana runs"]
    assert "said 20 Aug 2026" in page.text
    assert "Retracted · bob · 6 Sep 2026" in page.text


def test_a_claim_that_was_corrected_stays_in_its_subjects_history(alice, journal):
    journal.correct(say(journal, "Dana runs").id, "Dana swims")
    page = alice.open(pages_of(journal).history(subject="dana"))
    assert page.statements == ["Dana swims", "Dana runs"]
