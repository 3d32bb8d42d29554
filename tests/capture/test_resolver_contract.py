"""What every resolver must make of the worked examples."""

from datetime import UTC, datetime

import pytest

from belief_journal.capture import ResolutionStatus
from tests.capture.setting import DANA, REPORTS, claim, dated, reference, resolve
from tests.stand_in import reading

SHE = reference("she", resolved_text="Dana")
SINCE_MARCH = dated("March", "2026-03-01", "onset")
BY_FRIDAY = dated("Friday", "2026-09-04", "deadline")
BOTH_REPORTS = ["the Atlas onboarding report", "the Q3 status report"]
MODEL_SAYS = {
    "she's been on Atlas since March": claim(
        "Dana's been on Atlas since March 2026-03-01.", SHE, SINCE_MARCH, subjects=["Dana"]
    ),
    "she's been on Atlas since March and lead since June": claim(
        "Dana's been on Atlas since March 2026-03-01 and lead since June 2026-06-01.",
        SHE,
        SINCE_MARCH,
        dated("June", "2026-06-01", "onset"),
    ),
    "she wants the budget filed by Friday": claim(
        "Dana wants the budget filed by Friday 2026-09-04.",
        SHE | {"status": "assumed", "assumption": "assumed 'she' is the last one named, Dana"},
        BY_FRIDAY,
        claim_type="deadline",
    ),
    "she wants the report filed by Friday": claim(
        "Dana wants the report filed by Friday 2026-09-04.",
        SHE,
        reference(
            "the report",
            "evidence_gap",
            "definite_reference",
            candidates=BOTH_REPORTS,
            question="Which report does Dana need filed by Friday?",
        ),
        BY_FRIDAY,
    ),
    "Sam cancelled the meeting Dana mentioned": claim(
        "Sam cancelled the meeting Dana mentioned",
        reference("the meeting", "indeterminate", "definite_reference"),
    ),
    "I study Greek": claim(
        "The user studies Greek.", reference("I", resolved_text="the user"), subjects=["the user"]
    ),
}


@pytest.fixture(autouse=True, params=["local", "anthropic"])
def resolver(request, configure):
    if request.param == "anthropic":
        model = request.getfixturevalue("model")
        model.respond = reading(
            lambda said: (
                {"claims": [{"words": said} | MODEL_SAYS[said]]}
                if said in MODEL_SAYS
                else {"skip": "thanks"}
            )
        )


def test_one_antecedent_and_an_onset_are_resolved():
    found = resolve("she's been on Atlas since March", DANA)
    assert found.statement == "Dana's been on Atlas since March 2026-03-01."
    assert found.verbatim == "she's been on Atlas since March"
    assert (found.subject_tag, found.subjects) == ("res:resolved", ("dana",))
    assert found.valid_from == datetime(2026, 3, 1, 8, tzinfo=UTC)


def test_two_people_need_a_stated_assumption_and_a_deadline_is_no_onset():
    found = resolve("she wants the budget filed by Friday", REPORTS, DANA)
    assert found.statement == "Dana wants the budget filed by Friday 2026-09-04."
    assert (found.subject_tag, found.claim_type) == ("res:assumed", "deadline")
    assert "Dana" in found.assumptions[0]
    assert found.valid_from is None


def test_two_plausible_reports_become_a_question():
    found = resolve("she wants the report filed by Friday", REPORTS, DANA)
    assert found.statement == "Dana wants the report filed by Friday 2026-09-04."
    assert found.subject_tag == "res:evidence_gap"
    gap = found.references[1]
    assert list(gap.candidates) == BOTH_REPORTS
    assert gap.question.startswith("Which report")
    assert [found.verbatim[r.start : r.end] for r in found.references] == [
        "she",
        "the report",
        "Friday",
    ]


def test_what_the_window_never_mentions_is_indeterminate():
    found = resolve("Sam cancelled the meeting Dana mentioned", DANA)
    assert (found.subject_tag, found.degraded, found.assumptions) == (
        "res:indeterminate",
        False,
        (),
    )


def test_two_onsets_abstain_and_say_so():
    found = resolve("she's been on Atlas since March and lead since June", DANA)
    assert (found.valid_from, found.status) == (None, ResolutionStatus.assumed)
    assert "March" in found.assumptions[0]
    assert "June" in found.assumptions[0]


def test_a_setting_can_make_deadlines_onsets(configure):
    configure(ONSET_ROLES=("onset", "deadline"))
    found = resolve("she wants the budget filed by Friday", DANA)
    assert found.valid_from == datetime(2026, 9, 4, 7, tzinfo=UTC)


def test_i_is_the_speaker():
    found = resolve("I study Greek")
    assert (found.statement, found.subjects) == ("The user studies Greek.", ("user",))


def test_thanks_are_skipped():
    assert resolve("Thanks!").skip == "thanks"


def test_the_kill_switch_is_read_on_every_call(monkeypatch):
    text = "she's been on Atlas since March"
    monkeypatch.setenv("BELIEF_JOURNAL_RESOLUTION_ENABLED", "Off")
    off = resolve(text, DANA)
    assert (off.statement, off.subject_tag, off.valid_from) == (text, "res:degraded", None)
    monkeypatch.setenv("BELIEF_JOURNAL_RESOLUTION_ENABLED", "1")
    assert not resolve(text, DANA).degraded
