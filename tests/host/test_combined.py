import pytest

from belief_journal import InvalidEntry, Journal
from belief_journal.combined import combined_sheet


@pytest.fixture
def both(journal):
    company = Journal("acme")
    journal.append_many([{"statement": f"Dana's refund number {n} was paid"} for n in range(9)])
    company.append("A refund takes five days")
    return {"user": journal, "organisation": company}


def test_journals_take_turns_and_each_claim_says_where_it_is_from(both):
    sheet = combined_sheet(both, "refund", limit=2)
    assert [source for source, _ in sheet.claims] == ["user", "organisation", "user"]
    assert '"A refund takes five days" (from "organisation"' in sheet.to_prompt()


def test_a_large_journal_does_not_crowd_a_small_one_out_of_the_budget(both):
    prompt = combined_sheet(both, "refund").to_prompt(max_chars=320)
    assert len(prompt) <= 320
    assert (prompt.count('from "user"'), prompt.count('from "organisation"')) == (1, 1)


def test_each_journal_keeps_its_own_gate(both):
    sheet = combined_sheet(both | {"organisation": Journal("acme", tags=["public"])})
    assert {source for source, _ in sheet.claims} == {"user"}


def test_journals_must_be_named(both):
    with pytest.raises(InvalidEntry, match="journals"):
        combined_sheet(list(both.values()))
