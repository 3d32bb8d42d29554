import pytest

from belief_journal import Journal
from belief_journal.models import ClaimClass, ClaimMembership, ResolutionRecord
from belief_journal.store.journal import Store
from belief_journal.store.lease import Lease
from tests.admin.stories import move, question, say
from tests.admin.visiting import ROOT


def test_a_class_leads_to_its_members_and_they_to_the_claim(alice, journal, judge):
    say(journal, "Dana runs")
    say(journal, "Dana runs!")
    move(Journal("agent 2"), judge)
    page = alice.open(f"{ROOT}claimclass/")
    assert "Dana lives in Oslo agent 2 1 0 Closed" in page.text
    members = page.follow("2")
    assert "Oslo" not in members.text
    assert "Said again" in members.follow("Dana runs").follow("Dana runs").text
    assert "Dana runs" not in alice.open(f"{ROOT}claimclass/", q="agent 2").text
    assert "Oslo" in alice.open(f"{ROOT}claimmembership/", q="agent 2").text


def test_a_resolution_record_shows_the_words_said_and_their_references(alice, journal):
    asked = question(journal)
    journal.reconcile()
    assert asked.statement not in alice.open(f"{ROOT}resolutionrecord/", status="assumed").text
    page = alice.open(f"{ROOT}resolutionrecord/", status="evidence_gap").follow(asked.statement)
    assert "Question open" in page.text
    assert "(Priya / Maria)" in page.text


def test_a_row_that_outlives_its_claim_shows_no_text(alice, journal, judge):
    runs = say(journal, "Dana runs")
    Lease.acquire(Store(journal.agent_id))
    assert not journal.erase(runs.id).index_cleared
    page = alice.open(f"{ROOT}claimmembership/")
    assert "Dana" not in page.html + page.follow("(erased)").html


@pytest.mark.parametrize("model", [ClaimClass, ClaimMembership, ResolutionRecord])
def test_not_even_a_superuser_can_change_the_index(admin_client, journal, model):
    question(journal)
    journal.reconcile()
    before, base = list(model.objects.values()), f"{ROOT}{model._meta.model_name}/"
    row = f"{base}{before[0]['id']}/"
    assert admin_client.post(f"{row}change/", {"agent_id": "x"}).status_code == 403
    assert admin_client.post(f"{row}delete/", {"post": "yes"}).status_code == 404
    assert admin_client.post(f"{base}add/").status_code == 404
    assert list(model.objects.values()) == before


def test_a_class_whose_time_has_passed_is_not_open(alice, journal, clock):
    journal.append("Dana is in Rome", valid_to="2026-09-03")
    journal.reconcile()
    clock.advance(days=5)
    assert alice.open(f"{ROOT}claimclass/").all(r"bj-badge[^>]*>(\w+)<") == ["Expired"]
