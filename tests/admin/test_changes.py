from belief_journal.admin import changes
from tests.admin.stories import disjunct, say
from tests.admin.visiting import pages_of


def halves(page):
    each, _, net = page.text.partition("The net difference")
    return each, net


def test_the_net_difference_dates_an_end_by_when_it_ended(alice, journal, judge, clock):
    runs = say(journal, "Dana runs")
    clock.advance(days=3)
    journal.supersede(runs.id, "Dana swims")
    page = alice.open(pages_of(journal).changes())
    _, net = halves(page.follow("The last day"))
    assert "2 changes" in net
    assert "Believed Dana swims" in net
    assert "Ended Dana runs 4 Sep 2026, 12:00 It does not hold: it was replaced." in net
    assert "not be before" in page.press("Compare", since="2026-08-02", until="2026-08-01").text


def test_each_change_is_listed_with_when_and_by_whom(alice, journal, judge, clock):
    past = say(journal, "Dana was in Rome", valid_from="2020-01-01", valid_to="2020-02-01")
    oslo, secret = say(journal, "Dana is in Oslo"), say(journal, "Dana has a secret")
    clock.advance(days=10)
    brief, lima = (
        say(journal, "Dana runs", speaker="Ines"),
        journal.supersede(oslo.id, "Dana is in Lima"),
    )
    say(journal, "Dana has a cold", valid_to="2026-09-12")
    clock.advance(days=2)
    journal.retract(brief.id, by="bob")
    journal.supersede(lima.id, "Dana is in Bonn", by="cy")
    journal.correct(past.id, "Dana was in Paris", by="di")
    journal.erase(secret.id, by="ed")
    disjunct(journal, judge)
    journal.settle(journal.disjuncts()[0].id, "both", by="flo")
    each, net = halves(alice.open(pages_of(journal).changes()).follow("The last week"))
    then, now = "11 Sep 2026, 12:00", "13 Sep 2026, 12:00"
    rows = [
        f"both are true {now} by flo",
        f"for review {now} by the reconciler",
        f"Erased An entry was erased {now} by ed",
        f"Ended Dana was in Rome {now} by di for the time 1 Jan 2020 to 1 Feb 2020",
        f"Ended Dana is in Lima {now} by cy",
        f"Ended Dana runs {now} by bob",
        "Ended Dana has a cold 12 Sep 2026 its time came",
        f"Believed Dana is in Lima {then}",
        f"Believed Dana runs {then} by Ines",
    ]
    places = [each.index(row) for row in rows]
    assert places == sorted(places)
    assert not any(words in net for words in ("Dana runs", "Paris", "Believed Dana is in Lima"))


def test_to_today_includes_today(alice, journal, clock):
    journal.append("Dana runs")
    page = alice.open(pages_of(journal).changes(), since="2026-09-01", until="2026-09-01")
    assert page.statements == ["Dana runs"] * 2


def test_the_pages_of_a_long_list_hold_each_change_once(alice, journal, monkeypatch):
    monkeypatch.setattr(changes, "PAGE_SIZE", 4)
    journal.append_many({"statement": f"Fact {number}"} for number in range(6))
    page = alice.open(pages_of(journal).changes(), since="2001-01-01")
    seen = page.statements[:4] + page.follow("Older").statements[:2]
    assert seen == [f"Fact {number}" for number in range(5, -1, -1)]


def test_a_period_with_too_much_in_it_is_refused(alice, journal, monkeypatch):
    monkeypatch.setattr(changes, "MOST_ENTRIES_COMPARED", 2)
    journal.append_many({"statement": f"Fact {number}"} for number in range(3))
    page = alice.open(pages_of(journal).changes(), since="2001-01-01")
    assert "3 entries were recorded in this period" in page.text
