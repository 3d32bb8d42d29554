"""Claims are listed by the turn and the conversation that they were said in."""

import io

import msgspec
import pytest
from django.core.management import call_command

from belief_journal import Entry, InvalidEntry, Journal
from belief_journal.api.shapes import NewClaim
from belief_journal.core.stored import Header
from belief_journal.search import documents
from belief_journal.store.snapshot import Snapshot
from belief_journal.transfer import export_lines
from belief_journal.transfer.lines import Line
from belief_journal.writing.claims import ClaimFields, claim_item, new_ids


def ids(entries):
    return [entry.id for entry in entries]


def test_a_turn_and_a_conversation_list_their_claims_live_or_dead(journal):
    tea = journal.append("Dana drinks tea", turn_id="t-1", conversation_id="c-1")
    cat = journal.append("Dana has a cat", turn_id="t-1", conversation_id="c-1", tags=["pets"])
    home = journal.append("Dana lives in Oslo", turn_id="t-2", conversation_id="c-1")
    other = journal.append("Sam plays chess", turn_id="t-1", conversation_id="C-1")
    journal.retract(tea.id)
    journal.supersede(home.id, "Dana lives in Lima")
    assert journal.get(cat.id).conversation_id == "c-1"
    assert ids(journal.entries(conversation_id="c-1")) == ids([tea, cat, home])
    assert ids(journal.entries(turn_id="t-1")) == ids([tea, cat, other])
    assert ids(journal.entries(turn_id="t-1", conversation_id="c-1")) == ids([tea, cat])
    assert journal.entries(conversation_id="c-1", newest_first=True, limit=1) == [home]
    assert journal.entries(conversation_id="c-1", after=tea.seq, before=home.seq) == [cat]
    assert Journal("agent-1", tags=["pets"]).entries(turn_id="t-1") == [cat]
    journal.erase(cat.id)
    assert (journal.entries(turn_id="t-1"), journal.get(cat.id).conversation_id) == (
        [tea, other],
        None,
    )
    with pytest.raises(InvalidEntry, match="turn_id"):
        journal.entries(turn_id=" ")


def test_two_turns_with_one_hash_are_told_apart(journal, monkeypatch):
    monkeypatch.setattr(documents, "_short_hash", lambda text: "same")
    first = journal.append("Dana drinks tea", turn_id="t-1")
    journal.append("Sam plays chess", turn_id="t-2")
    assert journal.entries(turn_id="t-1") == [first]


def test_a_digest_outlives_erasure_and_export(journal, tmp_path):
    said = {"statement": "Dana drinks tea", "conversation_id": "c-1"}
    items = [claim_item(next(new_ids()), said, now=0, digest=b"\xff\0ab") for _ in range(2)]
    erased, kept = journal._store.write(items)
    journal.supersede(kept.id, "Dana drinks coffee")
    journal.erase(erased.id)
    assert [claim.statement for claim in journal.sheet("drinks").claims] == ["Dana drinks coffee"]
    (file := tmp_path / "export.jsonl").write_bytes(b"".join(export_lines(journal)))
    call_command("belief_import", str(file), agent="copy", stdout=io.StringIO())
    copy = Journal("copy")
    assert Snapshot(copy._store).log(0, 2) == [erased, kept]
    assert (erased.digest, ids(copy.entries(conversation_id="c-1"))) == (b"\xff\0ab", [kept.id])


def test_a_header_may_gain_fields(journal):
    class Longer(Header, frozen=True):
        chain: bytes = b""

    item = claim_item(next(new_ids()), {"statement": "Dana drinks tea"}, now=0)
    longer = Longer(*msgspec.structs.astuple(item.header), chain=bytes(32))
    journal._store.write([item._replace(header=longer)])
    assert [claim.entry_id for claim in journal.sheet("tea").claims] == [longer.id]
    journal.retract(longer.id)
    assert not journal.sheet("tea").claims


def test_every_field_of_a_claim_is_in_every_form_of_one():
    forms = (Entry, Line, NewClaim)
    assert all(ClaimFields.__annotations__.keys() <= set(form.__struct_fields__) for form in forms)
