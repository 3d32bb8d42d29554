from urllib.parse import quote

import pytest

from belief_journal import Journal
from tests.admin.stories import notes
from tests.api.conftest import refusal
from tests.reading import believed

TEA = {"statement": "Dana prefers tea", "subjects": ["dana"], "claim_type": "preference"}
AMBIGUOUS = {
    "text": "She lives in Lima.",
    "context": {"window": [{"speaker": "sam", "text": "I met Dana and Maria."}]},
}


def test_an_appended_claim_is_on_the_sheet_and_records_the_keys_name(api):
    response = api.post("entries/", TEA)
    entry = response.json()
    assert (response.status_code, entry["by"], entry["seq"]) == (201, "helpdesk", 1)
    assert api.get(f"entries/{entry['id']}/").json() == entry
    sheet = api.get("sheet/?q=tea&subject=dana").json()
    assert list(sheet) == ["claims", "warnings", "metadata", "receipt"]
    assert [(c["entry_id"], c["pending"]) for c in sheet["claims"]] == [(entry["id"], True)]


def test_a_list_is_appended_whole_or_not_at_all(api, journal):
    assert refusal(api.post("entries/", [TEA, {"statment": "x"}])) == (
        400,
        "invalid",
        "claims[1].statment",
    )
    assert journal.entries() == []
    entries = api.post("entries/", [TEA, {"statement": "It rains", "by": "ann"}]).json()
    assert [entry["by"] for entry in entries] == ["helpdesk", "ann"]


def test_a_claim_is_confirmed_replaced_and_brought_back(api):
    old = api.post("entries/", TEA).json()["id"]
    assert api.post(f"entries/{old}/confirm/").status_code == 201
    new = api.post(f"entries/{old}/supersede/", {"statement": "Dana prefers coffee"}).json()
    assert (new["subjects"], api.statements()) == (["dana"], ["Dana prefers coffee"])
    assert api.get(f"entries/{old}/explain/").json()["status"] == "superseded"
    assert api.post(f"entries/{new['id']}/retract/", {"reason": "misheard"}).status_code == 201
    assert api.statements() == ["Dana prefers tea"]
    (steps,) = api.pages(f"entries/{old}/annotations/")
    assert [step["kind"] for step in steps][:2] == ["confirm", "supersede"]


def test_a_claim_is_corrected_and_the_correction_undone(api):
    old = api.post("entries/", TEA).json()
    new = api.post(f"entries/{old['id']}/correct/", {"statement": "Dana prefers coffee"}).json()
    assert (new["valid_from"], api.statements()) == (old["valid_from"], ["Dana prefers coffee"])
    confirmation = api.post(f"entries/{new['id']}/confirm/").json()
    refused = api.post(f"entries/{new['id']}/undo/")
    assert (refused.status_code, refused.json()["code"]) == (409, "cannot_undo")
    undone = api.post(f"entries/{new['id']}/undo/", {"together_with": [confirmation["id"]]})
    assert (undone.status_code, api.statements()) == (201, ["Dana prefers tea"])


def test_a_tangle_is_listed_and_settled_as_one(api, journal, judge):
    judge.default = "conflict"
    said = notes(journal, 50, topic="locker")
    ((tangle,),) = api.pages("disjuncts/")
    api.post(f"disjuncts/{tangle['id']}/settle/", {"outcome": "winner", "winner": said[7].id})
    assert (len(tangle["entry_ids"]), api.statements()) == (50, [said[7].statement])


def test_a_receipt_gives_the_same_sheet_later(api):
    entry = api.post("entries/", TEA).json()
    sheet = api.get("sheet/?max_chars=500").json()
    api.post(f"entries/{entry['id']}/retract/")
    assert "Dana prefers tea" in sheet["prompt"]
    assert api.post("receipts/", {"receipt": sheet["receipt"], "max_chars": 500}).json() == sheet
    assert api.post("receipts/", {"receipt": sheet["receipt"]}).json() == sheet


def test_changes_say_what_began_and_ended(api, journal, clock):
    old = journal.append(**TEA)
    since = clock.advance(hours=1)
    clock.advance(hours=1)
    journal.supersede(old.id, "Dana prefers coffee")
    clock.advance(hours=1)
    pages = api.pages(f"changes/?limit=1&since={since.timestamp()}")
    assert [[change["kind"] for change in page] for page in pages] == [["ended"], ["believed"]]


def test_a_keyed_belief_is_versioned(api):
    assert refusal(api.get("beliefs/diet/")) == (404, "not_found", "key")
    api.put("beliefs/diet/", {"value": "vegetarian", "subject": "user", "predicate": ["diet"]})
    written = api.put("beliefs/diet/", {"value": None, "expected_version": 1}).json()
    assert written["superseded"]["value"] == "vegetarian"
    late = api.put("beliefs/diet/", {"value": "vegan", "expected_version": 1})
    assert refusal(late) == (409, "version_conflict", "expected_version")
    assert late.json()["live_version"] == api.get("beliefs/diet/").json()["version"] == 2
    pages = api.pages("beliefs/diet/history/?limit=1")
    assert [record["value"] for (record,) in pages] == ["vegetarian", None]
    api.put("beliefs/city/", {"value": "Lima"})
    assert [held["record"]["key"] for (held,) in api.pages("beliefs/?limit=1")] == ["city", "diet"]
    assert api.delete("beliefs/diet/").json()["entries"] == 2


def test_a_branched_key_is_a_conflict_until_it_is_resolved(api):
    for subject in ("dana", "sam"):
        api.put("beliefs/diet/", {"value": "fish", "subject": subject})
    response = api.get("beliefs/diet/")
    assert refusal(response) == (409, "contradiction", "key")
    ids = [record["id"] for record in response.json()["contradiction"]["holds"]]
    api.put("beliefs/diet/", {"value": "rice", "resolves": ids})
    assert api.get("beliefs/diet/").json()["record"]["value"] == "rice"


def test_a_disjunct_is_settled_once(api, disjunct):
    ((listed,),) = api.pages("disjuncts/")
    choice = {"outcome": "winner", "winner": listed["entry_ids"][1], "version": listed["version"]}
    assert api.post(f"disjuncts/{disjunct.id}/settle/", choice).json()["by"] == "helpdesk"
    assert api.statements() == ["Dana is in Lima"]
    again = api.post(f"disjuncts/{disjunct.id}/settle/", {"outcome": "both"})
    assert refusal(again) == (409, "already_settled", "disjunct_id")


def test_a_turn_is_captured_once(api, journal):
    turn = {"text": "I live in Lima.", "speaker": "Dana"}
    first, again = (api.post("turns/", turn, HTTP_IDEMPOTENCY_KEY="t-1") for _ in range(2))
    assert (first.status_code, first.json()) == (201, again.json())
    assert believed(journal) == ["Dana lives in Lima."]


def test_a_transcript_is_captured(api, journal):
    messages = [{"role": "user", "name": "Dana", "content": "I live in Lima."}]
    assert len(api.post("messages/", {"messages": messages}).json()) == 1
    assert believed(journal) == ["Dana lives in Lima."]


def test_an_open_question_is_answered(api, journal):
    api.post("turns/", AMBIGUOUS)
    api.post("turns/", AMBIGUOUS | {"text": "She works at Acme."})
    (_,), (question,) = api.pages("questions/?limit=1")
    assert api.post(f"questions/{question['id']}/answer/", {"answer": "Maria"}).status_code == 201
    assert "Maria lives in Lima." in believed(journal)


def test_erasure_answers_with_a_receipt(api, journal):
    first = journal.append("It rains")
    journal.append(**TEA)
    journal.append("Sam sings")
    assert api.delete(f"entries/{first.id}/").json()["entry_ids"] == [first.id]
    assert api.delete("subjects/dana/").json()["entries"] == 1
    assert believed(journal) == ["Sam sings"]
    for collapsed in ("", "?confirm=agent-2"):
        assert refusal(api.delete(collapsed)) == (400, "invalid", "confirm")
    assert api.delete("?confirm=agent-1").json()["entry_ids"] is None
    assert believed(journal) == []
    kinds = [receipt["kind"] for page in api.pages("erasures/?limit=2") for receipt in page]
    assert kinds == ["entry", "subject", "journal"]


def test_a_person_and_a_conversation_can_be_erased(api, journal):
    journal.append("Ms Raman rows"), journal.append("Sam sings", conversation_id="c-7")
    person = {"name": "Priya", "aliases": ["Ms Raman"]}
    assert len(api.post("erasures/person/preview/", person).json()["erased"]) == 1
    first, again = (api.post("erasures/person/", person, HTTP_IDEMPOTENCY_KEY="k") for _ in "ab")
    assert (first.json()["entries"], again.json()) == (1, first.json())
    assert api.post("erasures/person/", person).json()["matched"] is False
    assert api.post("erasures/conversation/", {"conversation_id": "c-7"}).json()["entries"] == 1
    assert believed(journal) == []


@pytest.mark.parametrize("order", ["", "&newest_first=true"])
def test_pages_neither_skip_nor_repeat_while_the_log_grows(api, journal, order):
    journal.append_many([{"statement": f"Fact {n}"} for n in range(5)])
    first = api.get(f"entries/?limit=2{order}").json()
    journal.append("Fact 5")
    seqs = [e["seq"] for page in [first["results"], *api.pages(first["next"])] for e in page]
    assert seqs == ([5, 4, 3, 2, 1] if order else [1, 2, 3, 4, 5, 6])


def test_a_key_lists_only_its_own_journals(caller):
    for agent_id in ("sales:1", "support:1", "support:10", "support:2"):
        Journal(agent_id).append("It rains")

    def listed(agent, query=""):
        pages = caller(agent).pages(f"/api/agents/?limit=2{query}")
        return [row["agent_id"] for page in pages for row in page]

    assert listed("support:*") == ["support:1", "support:10", "support:2"]
    assert listed("support:1") == ["support:1"]
    assert listed("support:*", "&prefix=sales") == []
    assert listed("*", "&prefix=sales") == ["sales:1"]


def test_a_write_sent_again_lands_once_and_another_with_its_key_conflicts(api, journal):
    once = {"HTTP_IDEMPOTENCY_KEY": "k-1"}
    assert api.post("entries/", TEA, **once).json() == api.post("entries/", TEA, **once).json()
    other = api.post("entries/", {"statement": "It rains"}, **once)
    assert refusal(other) == (409, "idempotency_conflict", "idempotency_key")
    assert len(journal.entries()) == 1


@pytest.mark.parametrize("name", ["ann@example.com", "a:b.c d", "ダナ", "50%2F", "a?b#c", "-"])
def test_names_may_hold_punctuation_and_any_script(caller, name):
    api, stem = caller("*"), f"/api/agents/{quote(name)}/"
    for value in (1, 2):
        api.put(f"{stem}beliefs/{quote(name)}/", {"value": value, "subject": name})
    assert Journal(name).beliefs.profile(name).value == 2
    assert len(api.pages(f"{stem}beliefs/{quote(name)}/history/?limit=1")) == 2
    assert api.delete(f"{stem}subjects/{quote(name)}/").json()["entries"] == 2


def test_keys_and_subjects_may_hold_a_slash(api, journal):
    api.put("beliefs/music%2Fband/", {"value": "loud", "subject": "AC/DC"})
    api.put("beliefs/-/?key=search/history", {"value": "none"})
    assert sorted(journal.beliefs.current()) == ["music/band", "search/history"]
    assert api.delete("subjects/AC%2FDC/").json()["entries"] == 1


def test_an_agent_id_with_a_slash_goes_in_the_query(caller):
    api = caller("acme/*")
    assert api.post("/api/agents/-/entries/?agent_id=acme/dana", TEA).status_code == 201
    assert believed(Journal("acme/dana")) == ["Dana prefers tea"]
    assert api.get("/api/agents/-/sheet/?agent_id=other").status_code == 403
    assert refusal(api.get("/api/agents/acme%2Fdana/sheet/")) == (404, "no_such_route", None)
    assert refusal(api.delete("?agent_id=acme/dana")) == (400, "invalid", "agent_id")


def test_an_agent_id_with_a_slash_never_erases_in_another_journal(caller, journal):
    journal.append(**TEA)
    api, path = caller("*"), "/api/agents/agent-1%2Fsubjects%2Fdana/"
    assert refusal(api.delete(path, RAW_URI=path)) == (400, "invalid", "agent_id")
    Journal("agent-1/subjects/dana").append("It rains")
    assert refusal(api.delete(path)) == (400, "invalid", "agent_id")
    assert believed(journal) == ["Dana prefers tea"]


def test_a_context_and_its_receipt(api):
    api.post("messages/", {"messages": [{"role": "user", "content": "I'm allergic to peanuts."}]})
    context = api.post("context/", {"query": "dinner?", "max_tokens": 200}).json()
    assert ("peanuts" in context["text"], [*context["sections"].values()]) == (True, ["standing"])
    assert (
        api.post("receipts/", {"receipt": context["receipt"]}).json()["prompt"] == context["text"]
    )


def test_a_sheet_is_filtered_and_paged(api):
    api.post("aliases/", {"name": "bob", "other": "robert"})
    for n in range(5):
        api.post("entries/", {"statement": f"fact {n}", "speaker": "Bob", "metadata": {"n": n}})
    route = "sheet/?limit=2&speaker=robert&since=2020-01-01&metadata=" + quote('{"n": [0, 1, 3]}')
    assert api.statements(route) == ["fact 1", "fact 3"]
    assert api.statements(f"{route}&after={quote(api.get(route).json()['next'])}") == ["fact 0"]
    assert api.get("sheet/?metadata=n:1").status_code == 400
