import pytest
from django.db import OperationalError, connection

from tests.api.conftest import refusal

NO_ENTRY = "0" * 20


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("POST", "entries/", b"{", 400, "body"),
        ("POST", "entries/", b"statement=tea", 400, "body"),
        ("POST", "entries/", b'{"statement": "caf\xe9"}', 400, "body"),
        ("POST", "entries/", b'{"statement": "\\ud800"}', 400, "body"),
        ("POST", "entries/", b'{"statement": "x", "confidence": NaN}', 400, "body"),
        pytest.param("POST", "entries/", b"[" * 100_000, 400, "body", id="deep"),
        ("POST", "entries/", "tea", 400, "body"),
        ("POST", "entries/", {}, 400, "statement"),
        ("POST", "entries/", {"statement": None}, 400, "statement"),
        ("POST", "entries/", {"statement": "a\0b"}, 400, "statement"),
        ("POST", "entries/", {"statement": "x", "subject": "dana"}, 400, "subject"),
        ("POST", "entries/", {"statement": "x", "subjects": "dana"}, 400, "subjects"),
        ("POST", "entries/", {"statement": "x", "self": 1}, 400, "self"),
        ("POST", "entries/", {"statement": "x", "valid_from": 1767225600000}, 400, "valid_from"),
        ("POST", "entries/", {"statement": "x", "valid_from": "01/02/2026"}, 400, "valid_from"),
        ("POST", "entries/", {"statement": "My card is 4111 1111 1111 1111"}, 400, "statement"),
        ("POST", "entries/", {"statement": "x" * 20_001}, 413, "statement"),
        ("POST", "entries/", [{"statement": "x"}] * 1001, 413, "claims"),
        pytest.param("POST", "entries/", b" " * 3_000_000, 413, None, id="huge"),
        ("POST", "entries/?dry_run=1", {"statement": "x"}, 400, "dry_run"),
        ("POST", "entries", {"statement": "x"}, 404, None),
        ("POST", f"entries/{NO_ENTRY}/confirm/", None, 404, "target"),
        ("POST", "turns/", {"text": "x", "context": {"speeker": "a"}}, 400, "context.speeker"),
        ("POST", "turns/", {"text": "x", "window": [{"txt": "a"}]}, 400, "window[0].txt"),
        ("POST", "turns/", {"text": "x", "timezone": "Mars"}, 400, "timezone"),
        ("POST", "receipts/", {"receipt": "forged"}, 400, "receipt"),
        ("PUT", "beliefs/diet/", {"subject": "dana"}, 400, "value"),
        ("PATCH", "entries/", {}, 405, None),
        ("GET", "sheet/?subjcet=dana", None, 400, "subjcet"),
        ("GET", "sheet/?limit=ten", None, 400, "limit"),
        ("GET", "sheet/?limit=1&limit=2", None, 400, "limit"),
        ("GET", "sheet/?wait=nan", None, 400, "wait"),
        ("GET", "sheet/?prefer=mine", None, 400, "prefer"),
        ("GET", "sheet/?as_of=", None, 400, "as_of"),
        ("GET", "sheet/?q=%00", None, 400, "query"),
        ("GET", "entries/?limit=0", None, 400, "limit"),
        ("GET", "entries/nonsense/", None, 404, "entry_id"),
        ("GET", "changes/", None, 400, "since"),
        ("DELETE", "?subject=dana", None, 400, "subject"),
        ("DELETE", "?confirm=agent-1", {"subject": "dana"}, 400, "subject"),
        ("DELETE", "subjects//", None, 404, None),
        ("DELETE", "subjects/%20/", None, 400, "subject"),
    ],
)
def test_bad_input_names_its_field_and_writes_nothing(
    api, journal, method, path, body, status, field
):
    before = [journal.append("It rains")]
    answered, _, named = refusal(api.send(method, path, body))
    assert (answered, named) == (status, field)
    assert journal.entries() == before


@pytest.mark.parametrize(
    "time",
    ["2026-03-01T00:00:00Z", "2026-03-01T02:00:00+02:00", "2026-03-01", "1772323200"],
)
def test_a_time_is_read_as_people_send_it(api, time):
    assert api.get(f"sheet/?as_of={time}").json()["metadata"]["as_of"] == "2026-03-01T00:00:00Z"


def test_an_outage_is_a_503_and_never_an_empty_sheet_unless_asked(api, configure, tmp_path):
    assert api.get("/api/health/").json() == {"status": "ok"}
    configure(REDIS_URL=f"unix://{tmp_path}/absent", REDIS_CLUSTER=False)
    for response in (
        api.get("sheet/"),
        api.get("/api/health/"),
        api.post("entries/", {"statement": "It rains"}),
    ):
        assert refusal(response) == (503, "unavailable", None)
        assert response["Retry-After"]
    assert api.get("sheet/?on_error=empty").json()["metadata"]["unavailable"]


def test_a_database_outage_is_a_503(api):
    def down(*_):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert refusal(api.get("sheet/")) == (503, "unavailable", None)


def test_a_refusal_logs_no_subject(caller, caplog):
    assert caller(scopes=["read"]).delete("subjects/dana/").status_code == 403
    assert "dana" not in caplog.text
