import pytest

from tests.admin.stories import contest, disjunct, move, say
from tests.admin.visiting import pages_of


def bars(page):
    """Each bar's style, where it begins and ends in percent, and its statement."""
    found = page.all(r'bj-bar-(\w+)" x="([\d.]+)%" y="\d+" width="([\d.]+)%"[^>]*><title>([^&]*)')
    return [(style, float(x), round(float(x) + float(w), 1), text) for style, x, w, text in found]


def styles(page):
    return [(text, style) for style, _, _, text in bars(page)]


def test_a_replacement_begins_where_its_loser_ends_with_an_arrow_between(alice, journal, judge):
    oslo, lima = move(journal, judge)
    links = pages_of(journal)
    page = alice.open(links.timeline(subject="dana", since="2020-01-01", until="2028-05-01"))
    (_, start, turn, _), (_, again, end, _) = bars(page)
    assert (start, turn, again, end) == pytest.approx((0, 50, 50, 100), abs=0.1)
    assert page.all(r'bj-arrow" x1="([\d.]+)%') == [f"{again:.2f}"]
    assert page.all(r'<a href="([^"]*)" tabindex="-1">') == [
        links.entry(e.id) for e in (oslo, lima)
    ]
    assert page.all(r'y="17">([^<]*)<') == ["2022", "2024", "2026", "2028"]


def test_overlaps_retractions_and_contests_look_different(alice, journal, judge):
    marco, priya = disjunct(journal, judge)
    journal.retract(say(journal, "Dana runs").id)
    contest(journal, judge)
    say(journal, "Sam swims", subjects=["Sam"])
    assert styles(alice.open(pages_of(journal).timeline()).follow("dana")) == [
        (marco.statement, "holds"),
        (marco.statement, "disputed"),
        (priya.statement, "holds"),
        (priya.statement, "disputed"),
        ("Dana runs", "retracted"),
        ("Dana prefers tea", "holds"),
        ("Dana prefers tea", "disputed"),
        ("Dana prefers coffee", "outvoted"),
    ]


def test_restatements_share_a_bar_and_rivals_stand_together(alice, journal, judge):
    say(journal, "Dana runs", valid_from="2021-01-01")
    say(journal, "Dana runs", valid_from="2022-01-01")
    move(journal, judge)
    page = alice.open(pages_of(journal).timeline())
    assert [text for text, _ in styles(page)] == [
        "Dana lives in Oslo",
        "Dana moved to Lima",
        "Dana runs",
    ]
    assert len(page.all("<circle")) == 1


def test_a_key_has_a_timeline_as_known_at_any_instant(alice, journal):
    first = journal.beliefs.upsert("Diet", "vegan").record
    journal.beliefs.upsert("diet", "fish")
    journal.append("Dana runs")
    page = alice.open(pages_of(journal).timeline()).follow("diet")
    assert styles(page) == [("diet: vegan", "held"), ("diet: fish", "holds")]
    page = page.press("Draw", known_at=first.recorded_at.isoformat())
    assert styles(page) == [("diet: vegan", "holds")]


@pytest.mark.parametrize("query", [{}, {"since": "9999-12-30"}, {"until": "0001-01-05"}])
def test_the_ends_of_time_can_be_drawn(alice, journal, settings, query):
    settings.TIME_ZONE = "Pacific/Kiritimati"
    journal.append("The world turns", valid_from="0001-01-04", valid_to="9999-12-31T23:00Z")
    assert alice.open(pages_of(journal).timeline(**query)).status == 200
    assert alice.open(pages_of(journal).history()).follow("The world turns").status == 200


def test_an_empty_or_backward_period_says_so(alice, journal, judge):
    move(journal, judge)
    page = alice.open(pages_of(journal).timeline())
    assert "nothing to draw" in page.press("Draw", until="2019-01-01").text
    assert "must be after" in page.press("Draw", since="2020-01-01", until="2019-01-01").text


@pytest.mark.parametrize("query", [{}, {"since": "2025-01-01"}])
def test_what_holds_is_on_the_first_page_however_old(alice, journal, query):
    say(journal, "Dana runs", valid_from="2001-01-01")
    say(journal, "Dana swam", valid_from="2002-01-01", valid_to="2025-06-01")
    trips = {"subjects": ["Dana"], "valid_from": "2020-01-01", "valid_to": "2020-02-01"}
    journal.append_many({"statement": f"Trip {number}", **trips} for number in range(70))
    drawn = styles(alice.open(pages_of(journal).timeline(subject="dana", **query)))
    assert ("Dana runs", "holds") in drawn
    assert len(drawn) == (2 if query else 61)


def test_claims_that_wait_for_the_reconciler_look_different(alice, journal):
    say(journal, "Dana runs")
    journal.supersede(journal.append("Dana is in Oslo").id, "Dana is in Lima")
    page = alice.open(pages_of(journal).timeline())
    assert [style for _, style in styles(page)] == ["holds", "held", "pending"]
    assert "Dana is in Oslo Replaced" in page.text
