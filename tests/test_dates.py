from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from belief_journal.language.dates import find_dates

TUESDAY = datetime(2026, 9, 1, 10)
AHEAD = {
    "3 March": "2027-03-03",
    "March 3rd, 2027": "2027-03-03",
    "the twenty-first of June": "2027-06-21",
    "June first nineteen ninety nine": "1999-06-01",
    "Sept. 9": "2026-09-09",
    "9-Sep-27": "2027-09-09",
    "2027-03-03": "2027-03-03",
    "2027-03-03T09:00:00Z": "2027-03-03",
    "25/12": "2026-12-25",
    "12/25/27": "2027-12-25",
    "25.12.2027": "2027-12-25",
    "29 February": "2028-02-29",
    "the 15th": "2026-09-15",
    "today": "2026-09-01",
    "tomorrow": "2026-09-02",
    "the day after tomorrow": "2026-09-03",
    "last night": "2026-08-31",
    "Friday": "2026-09-04",
    "this Friday": "2026-09-04",
    "next Friday": "2026-09-11",
    "last Friday": "2026-08-28",
    "this past Monday": "2026-08-31",
    "Friday after next": "2026-09-11",
    "Friday the 13th": "2026-11-13",
    "Monday 21": "2026-09-21",
    "Friday 2020-01-03": "2020-01-03",
    "Thursday of next week": "2026-09-10",
    "next week on Thursday": "2026-09-10",
    "a week on Friday": "2026-09-11",
    "Monday in two weeks": "2026-09-14",
    "next week": "2026-09-07",
    "this weekend": "2026-09-05",
    "next month on the 5th": "2026-10-05",
    "the 5th of next month": "2026-10-05",
    "next year, 3 October": "2027-10-03",
    "end of month": "2026-09-30",
    "the end of February 2028": "2028-02-29",
    "the end of next quarter": "2026-12-31",
    "the end of Q1": "2027-03-31",
    "EOY": "2026-12-31",
    "the last Friday in October": "2026-10-30",
    "in two weeks": "2026-09-15",
    "in 4 business days": "2026-09-07",
    "a year and 3 days ago": "2025-08-29",
    "one month after 31 January": "2027-02-28",
    "the Monday before Christmas": "2026-12-21",
    "next Easter": "2027-03-28",
    "Thanksgiving": "2026-11-26",
    "03/04": None,
    "30 February": None,
    "the other day": None,
    "next summer": None,
    "the second Sunday": None,
}


@pytest.mark.parametrize("phrase", AHEAD)
def test_a_phrase_is_one_mention_with_its_day(phrase):
    text = f"İt is due {phrase}."
    (found,) = find_dates(text, TUESDAY, lean="future")
    assert text[found.start : found.end] == phrase
    assert (found.day and found.day.isoformat()) == AHEAD[phrase]


@pytest.mark.parametrize("phrase", [phrase for phrase, day in AHEAD.items() if day])
def test_a_glossed_phrase_means_the_same_years_later(phrase):
    (found,) = find_dates(f"due {phrase}", TUESDAY, lean="future")
    gloss = "" if found.absolute else found.gloss
    (later,) = find_dates(f"due {phrase} {gloss}", datetime(2031, 5, 5))
    assert (later.day, later.grain) == (found.day, found.grain)


@pytest.mark.parametrize(
    "text",
    [
        "I may go, and this may work",
        "these 3 may fail",
        "we may first ask",
        "May I come in",
        "when he last sat down in the sun",
        "they march 20 miles",
        "April and June like tea",
        "we meet every Friday, and on Mondays",
        "add 1/2 cup, it scored 15/20, open 24/7",
        "version 3.11.7 or 4.22",
        "the second option costs $15 in 2000 shops",
        "a Christmas tree",
        "over the past year",
        "9999 years ago",
    ],
)
def test_ordinary_words_are_not_dates(text):
    assert find_dates(text, TUESDAY) == []


def test_the_lean_chooses_between_past_and_future():
    days = [find_dates("on Friday", TUESDAY, lean=lean)[0].day for lean in ("past", "future")]
    assert days == [date(2026, 8, 28), date(2026, 9, 4)]


def test_a_period_has_a_last_day():
    (found,) = find_dates("last month", datetime(2027, 1, 2))
    assert (found.day, found.last_day) == (date(2026, 12, 1), date(2026, 12, 31))


@given(
    st.lists(st.sampled_from(sorted({w for phrase in AHEAD for w in phrase.split()})), max_size=9),
    st.datetimes(),
)
def test_any_words_on_any_day_give_mentions_in_order(words, said_at):
    edges = [
        at for found in find_dates(" ".join(words), said_at) for at in (found.start, found.end)
    ]
    assert edges == sorted(edges)
