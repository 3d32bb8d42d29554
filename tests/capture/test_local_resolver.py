from datetime import UTC, datetime

import pytest

from tests.capture.setting import resolve

pytestmark = pytest.mark.usefixtures("configure")


@pytest.mark.parametrize(
    ("said", "stored"),
    [
        ("I'm a nurse", "Kai is a nurse."),
        ("I don't eat meat", "Kai doesn't eat meat."),
        ("I usually watch films", "Kai usually watches films."),
        ("I want to rest and read books", "Kai wants to rest and read books."),
        ("I walk my dog", "Kai walks Kai's dog."),
        ("i dont drive", "Kai doesn't drive."),
        ("I read a book last year", "Kai read a book last year (2025)."),
        ("Me gusta el té", "Me gusta el té"),
        ("I lost my keys", "Kai lost their keys."),
        ("My sister and I love hiking", "Kai's sister and Kai love hiking."),
        ("We love our flat", "Kai and others love their flat."),
        ("You owe me a book, Mel!", "Melanie owes Kai a book."),
        ("Oh wow, I live in the US", "Kai lives in the US."),
        ('Ada said "I quit"', 'Ada said "I quit"'),
        ("Can you remember that I'm vegan?", "Kai is vegan."),
        ("I'm allergic to nuts, so what can I cook?", "Kai is allergic to nuts."),
        ("Ada helped me. I paid", "Kai paid."),
    ],
)
def test_participants_are_named_and_their_verbs_agree(said, stored):
    found = resolve(said, "Hello!", speaker="Kai", other="Melanie")
    assert (found.statement, found.skip) == (stored, None)


def test_with_no_speaker_i_stays_and_is_indeterminate():
    found = resolve("I like tea", speaker=None)
    assert (found.statement, found.subject_tag) == ("I like tea", "res:indeterminate")


@pytest.mark.parametrize(
    ("earlier", "said", "stored", "status"),
    [
        ("Tom works at Acme in Lima.", "I like his dog", "The user likes Tom's dog.", "resolved"),
        ("My sister Ada met my brother.", "She rows", "Ada rows.", "resolved"),
        ("I saw Ada.", "Tom likes her", "Tom likes Ada.", "resolved"),
        ("Hello.", "Ada loves her dog", "Ada loves her dog", "resolved"),
        ("Ada rows. Bea sings.", "She is tall", "Bea is tall.", "assumed"),
        ("Ada met Bea.", "She is tall", "She is tall", "evidence_gap"),
        ("Life is hard in Lima, Peru.", "She left", "She left", "indeterminate"),
        ("Ada and Bea row.", "They're fast", "Ada and Bea are fast.", "assumed"),
        ("The launch is late.", "It needs a venue", "The launch needs a venue.", "assumed"),
        ("The launch is late.", "It is raining", "It is raining", "resolved"),
        ("I ran a charity race.", "The race was long", "The charity race was long.", "resolved"),
    ],
)
def test_a_pronoun_is_never_guessed_silently(earlier, said, stored, status):
    found = resolve(said, earlier, other="user")
    assert (found.statement, found.status) == (stored, status)


@pytest.mark.parametrize(
    ("said", "gloss", "role", "status"),
    [
        ("Ada left on Friday", "Friday 2026-08-28", "mention", "resolved"),
        ("Ada will leave on Friday", "Friday 2026-09-04", "mention", "resolved"),
        ("The demo is on Friday", "Friday 2026-09-04", "mention", "assumed"),
        ("The demo moved to 9 April", "April 2027-04-09", "mention", "resolved"),
        ("The essay is due next Friday", "Friday 2026-09-11", "deadline", "assumed"),
        ("The essay is due 30 August", "August 2027-08-30", "deadline", "assumed"),
        ("Ada rows starting next month", "month 2026-10-01", "onset", "resolved"),
        ("From Monday on, Ada rows", "Monday 2026-09-07", "onset", "assumed"),
        ("Ada has rowed since December", "December 2025-12-01", "onset", "resolved"),
        ("Ada painted last year", "year (2025)", "mention", "resolved"),
        ("Ada left three years ago", "ago (about 2023-09-01)", "mention", "resolved"),
        ("The essay is due 03/04", "due 03/04", "deadline", "indeterminate"),
    ],
)
def test_the_cue_and_the_tense_pin_a_date(said, gloss, role, status):
    found = resolve(said)
    assert gloss in found.statement
    assert (found.references[0].temporal_role, found.status) == (role, status)


@pytest.mark.parametrize("said", ["Ada's birthday is 3 March", "Ada never deploys on Friday"])
def test_what_recurs_gets_no_one_date(said):
    assert resolve(said).statement == said


@pytest.mark.parametrize(
    ("at", "timezone", "onset"),
    [
        ("2026-03-09T07:30Z", "America/Los_Angeles", datetime(2026, 3, 8, 8)),
        ("2026-11-02T07:30Z", "America/Los_Angeles", datetime(2026, 10, 31, 7)),
        ("2027-01-01T03:00Z", "America/Los_Angeles", datetime(2026, 12, 30, 8)),
        ("2026-12-31T12:00Z", "Pacific/Auckland", datetime(2026, 12, 30, 11)),
    ],
)
def test_days_are_the_speakers_across_clock_changes_and_year_ends(at, timezone, onset):
    found = resolve("Ada has been ill since yesterday", at=at, timezone=timezone)
    assert found.valid_from == onset.replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("said", "subjects", "claim_type", "topic"),
    [
        ("Omar hates curry", ("omar",), "preference", None),
        ("omar hates curry", ("omar",), "preference", None),
        ("My favorite color is blue", ("user",), "preference", "favourite colour"),
        ("My favourite bands are Blur and Pulp", ("user",), "preference", None),
        ("Tom now works at Birch", ("tom",), "trait", None),
        ("Tom no longer works at Birch", ("tom",), "trait", None),
        ("Tom lives in a small flat", ("tom",), "trait", None),
        ("Tom's sister lives in Lima", ("tom",), "trait", None),
        ("Dana and Sam live in Lima", ("dana", "sam"), "trait", None),
        ("Dana's manager is Sam", ("dana",), "relationship", None),
        ("I want to run a marathon", ("user",), "goal", None),
        ("Always answer in French", ("user",), "procedure", None),
        ("The meeting is at 3pm on Friday", ("meeting",), "deadline", None),
        ("The deadline for the report is 3 March", ("report",), "deadline", None),
        ("Dr. Smith likes tea", ("dr. smith",), "preference", None),
        ("Ben met Ada", ("ben", "ada"), "note", None),
        ("I think Ada likes tea", ("user", "ada"), "note", None),
        ("I am 34 years old", ("user",), "trait", "age"),
    ],
)
def test_a_claim_is_filed_so_that_only_its_rival_can_close_it(said, subjects, claim_type, topic):
    found = resolve(said)
    assert (found.subjects, found.claim_type, found.topic) == (subjects, claim_type, topic)


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("Hey Mel!", "greeting"),
        ("See you tomorrow!", "greeting"),
        ("Thanks, Mel, for the lift", "thanks"),
        ("where do i live", "question"),
        ("You live in Lima, right?", "question"),
        ("That bowl is gorgeous!", "small_talk"),
        ("👍", "no_words"),
        ("I work in the evening", None),
        ("I got a job", None),
        ("Thanks, I moved to Oslo", None),
        ("Keep Ada posted", "request"),
    ],
)
def test_only_what_asserts_nothing_is_skipped(said, reason):
    assert resolve(said).skip == reason
