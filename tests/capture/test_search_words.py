"""Words that a resolver gives a claim to be found by."""

import pytest

from belief_journal import Journal
from belief_journal.core.turns import Interpretation
from belief_journal.transfer import export_lines, import_file


class Filing:
    instant = True

    def resolve(self, turn, candidates):
        return [Interpretation(statement=c.text, search_words=("movies",)) for c in candidates]


@pytest.fixture
def actor(journal, configure):
    configure(RESOLVER=Filing())
    return journal.capture("Dana admires Mark Wahlberg").entries[0]


def test_they_find_a_claim_but_count_for_less_and_are_not_shown(journal, actor):
    journal.append("Dana collects movie posters")
    sheet = journal.sheet("movie")
    assert [c.statement for c in sheet.claims] == ["Dana collects movie posters", actor.statement]
    assert b"movies" not in sheet.serialize()


def test_they_are_erased_with_the_claim(journal, actor):
    journal.erase(actor.id)
    assert (journal.sheet("movie").claims, journal.get(actor.id).detail) == ((), {})


def test_they_are_exported(journal, actor, tmp_path):
    (path := tmp_path / "export.jsonl").write_bytes(b"".join(export_lines(journal)))
    import_file(path, "copy")
    assert [claim.entry_id for claim in Journal("copy").sheet("movie").claims] == [actor.id]
