import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import URLResolver
from django.utils import timezone
from rest_framework.permissions import BasePermission

from belief_journal import InvalidEntry, TurnContext, WindowTurn, keys
from belief_journal.api import urls
from belief_journal.models import ApiKey
from tests.api.conftest import Caller, refusal
from tests.reading import believed

BODIES = {
    "append": {"statement": "It rains"},
    "append_many": {"claims": [{"statement": "It rains"}]},
    "supersede": {"statement": "It rains"},
    "correct": {"statement": "It rains"},
    "settle": {"outcome": "neither"},
    "put_belief": {"value": "rice"},
    "capture": {"text": "It rains in Rome."},
    "retract_turn": {"turn_id": "t-1"},
    "capture_messages": {"messages": [{"role": "user", "content": "It rains in Rome."}]},
    "alias": {"name": "bob", "other": "robert"},
    "answer": {"answer": "Sam"},
}
ERASURES = {
    "erase_person": {"name": "Zoe"},
    "preview_person": {"name": "Zoe"},
    "erase_conversation": {"conversation_id": "c-7"},
}
NEEDS = {
    "erase": {
        "erase_entry",
        "erase_belief",
        "erase_subject",
        "erase_journal",
        "erase_person",
        "erase_conversation",
        "list_erasures",
    },
    "review": {"settle", "answer", "list_disjuncts", "list_questions", "correct", "undo"},
    "write": {"confirm", "retract", "undo", *BODIES} - {"settle"},
}


def routes(patterns=urls.urlpatterns, stem="/api/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, stem + str(pattern.pattern))
        elif view := getattr(pattern.callback, "cls", None):
            for method in ("get", "post", "put", "delete"):
                if handler := getattr(view, method, None):
                    yield method.upper(), stem + str(pattern.pattern), handler.operation.name


@pytest.fixture
def walk(journal, disjunct):
    """Calls every route about things that exist, all of them tagged `private`."""
    journal.beliefs.upsert("diet", "Dana's lentils", subject="dana", tags=["private"])
    window = [WindowTurn("t-0", "sam", "I met Dana and Maria.")]
    journal.capture("She lives in Lima.", context=TurnContext(window=window), tags=["private"])
    names = {
        "agent_id": "agent-1",
        "entry_id": disjunct.entry_ids[0],
        "disjunct_id": disjunct.id,
        "question_id": journal.questions()[0].id,
        "key": "diet",
        "subject": "dana",
    }
    bodies = BODIES | ERASURES | {"sheet_from_receipt": {"receipt": journal.sheet().receipt}}

    def call(api):
        answers = {}
        for method, route, name in sorted(routes(), key=lambda route: route[0] == "DELETE"):
            path = re.sub(r"<\w+:(\w+)>", lambda found: names[found[1]], route)
            query = {"changes": "?since=2020-01-01", "erase_journal": "?confirm=agent-1"}.get(
                name, ""
            )
            answers[name] = api.send(method, path + query, bodies.get(name))
        assert len(answers) >= 27
        return answers

    return call


@pytest.mark.parametrize("secret", [None, "nonsense", "bj_000000000000_" + "a" * 43])
def test_no_route_is_open_whatever_the_hosts_defaults(walk, journal, settings, secret):
    settings.REST_FRAMEWORK = {
        "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.AllowAny"]
    }
    before = journal.entries()
    for response in walk(Caller(secret)).values():
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert journal.entries() == before


@pytest.mark.parametrize("agent", ["agent-2", "agent-", "agent-10", "agent-1:*", "AGENT-1"])
def test_another_agents_key_reaches_nothing(walk, caller, journal, agent):
    before = journal.entries()
    answers = walk(caller(agent))
    assert answers.pop("list_journals").json()["results"] == []
    assert answers.pop("health").status_code == 200
    assert {response.status_code for response in answers.values()} == {403}
    assert journal.entries() == before


@pytest.mark.parametrize("scope", keys.SCOPES)
def test_a_scope_opens_only_its_own_routes(walk, caller, scope):
    reads = {name for method, _, name in routes() if method == "GET"} | {
        "sheet_from_receipt",
        "context",
    }
    reads.add("preview_person")
    answers = walk(caller(scopes=[scope]))
    allowed = {name for name, response in answers.items() if response.status_code != 403}
    assert allowed == NEEDS.get(scope, reads) | {"health"}


def test_a_key_with_tags_cannot_read_annotate_or_erase_what_it_cannot_see(walk, caller, journal):
    before = believed(journal)
    answers = walk(caller(tags=["support"]))
    for name, response in answers.items():
        assert response.status_code < 500, name
        assert not re.search("Lima|Oslo|lentils|Maria", response.text), name
    for name in ("get_entry", "explain", "confirm", "supersede", "retract", "settle", "answer"):
        assert answers[name].status_code == 404, name
    assert believed(journal) == before


def test_a_request_can_narrow_a_keys_tags_and_never_widen_them(caller, journal):
    journal.append("Dana owes money", tags=["billing"])
    api = caller(tags=["support"])
    assert api.post("entries/", {"statement": "Dana called"}).json()["tags"] == ["support"]
    assert api.statements() == ["Dana called"]
    assert api.statements("sheet/?tag=billing") == []


def test_a_key_stops_at_once_when_it_is_revoked_expired_or_deleted(caller):
    for stop in (
        keys.revoke,
        ApiKey.delete,
        lambda key: ApiKey.objects.update(expires_at=timezone.now()),
    ):
        api = caller(expires_at=timezone.now() + timedelta(minutes=1))
        assert api.get("sheet/").status_code == 200
        stop(ApiKey.objects.latest("pk"))
        assert api.get("sheet/").status_code == 401


def test_only_a_hash_is_stored_and_the_prefix_alone_opens_nothing(api):
    row = ApiKey.objects.values().get()
    assert api.secret[-43:] not in str(row)
    assert Caller(f"{row['prefix']}_{'a' * 43}").get("sheet/").status_code == 401


@pytest.mark.parametrize(
    "wrong",
    [{"name": " "}, {"agent": "a*b"}, {"scopes": ["admin"]}, {"scopes": []}, {"expires_at": 0}],
)
def test_a_key_that_could_not_work_is_not_issued(configure, wrong):
    with pytest.raises(InvalidEntry) as raised:
        keys.issue(**{"name": "helpdesk", "agent": "a"} | wrong)
    assert [raised.value.field, ApiKey.objects.count()] == [*wrong, 0]


def test_the_command_creates_lists_and_revokes(configure):
    def run(*arguments):
        call_command("belief_key", *arguments, stdout=(out := StringIO()))
        return out.getvalue().splitlines()

    api = Caller(run("create", "helpdesk", "--agent", "agent-*")[-1])
    assert (api.get("sheet/").status_code, api.delete("").status_code) == (200, 403)
    run("revoke", "helpdesk")
    assert api.get("sheet/").status_code == 401
    assert run("list")[0].endswith("scopes=read,write  revoked")
    with pytest.raises(CommandError, match="No key"):
        run("revoke", "nobody")


def test_each_key_is_throttled_apart_until_its_window_ends(caller, configure, clock):
    configure(API_RATE="2/min")
    clock.advance(seconds=15)
    api = caller()
    *allowed, refused = (api.get("sheet/") for _ in range(3))
    assert [response.status_code for response in allowed] == [200, 200]
    assert (refusal(refused), refused["Retry-After"]) == ((429, "throttled", None), "45")
    configure()  # Forgets all that this process holds, as another process would not have it.
    assert api.get("sheet/").status_code == 429
    assert caller().get("sheet/").status_code == 200
    clock.advance(seconds=45)
    assert api.get("sheet/").status_code == 200


class OwnJournal(BasePermission):
    def has_permission(self, request, view):
        return view.agent_id == f"user:{request.user.pk}" and view.scope != "erase"


def test_a_host_plugs_in_its_own_classes(configure, django_user_model):
    configure(API_AUTHENTICATION_CLASSES=["rest_framework.authentication.SessionAuthentication"])
    api, ann = Caller(None), django_user_model.objects.create_user("ann")
    own = f"/api/agents/user:{ann.pk}/"
    api.client.force_login(ann)
    assert "API_PERMISSION_CLASSES" in api.get(f"{own}sheet/").json()["detail"]

    configure(API_PERMISSION_CLASSES=[f"{__name__}.OwnJournal"])
    assert api.post(f"{own}entries/", {"statement": "It rains"}).json()["by"] == "ann"
    assert [api.get("sheet/").status_code, api.delete(own).status_code] == [403, 403]
    assert Caller(None).get(f"{own}sheet/").status_code == 401
    api.client.handler.enforce_csrf_checks = True
    assert api.post(f"{own}entries/", {"statement": "It snows"}).status_code == 403


def test_a_keys_limits_hold_under_a_hosts_permission_class(caller, configure):
    configure(API_PERMISSION_CLASSES=["rest_framework.permissions.IsAuthenticated"])
    answers = [api.get("sheet/") for api in (caller(), caller("other"), Caller(None))]
    assert [response.status_code for response in answers] == [200, 403, 401]


def test_an_append_or_a_sheet_costs_one_query_and_one_more_round_trip(
    api, journal, clock, round_trips, django_assert_num_queries
):
    for _ in range(3):
        api.post("entries/", {"statement": "It rains"})
    journal.sheet()
    for over_http, in_python in (
        (lambda: api.post("entries/", {"statement": "It snows"}), lambda: journal.append("Hail")),
        (lambda: api.get("sheet/"), journal.sheet),
    ):
        round_trips.clear()
        in_python()
        own = len(round_trips)
        with django_assert_num_queries(1):
            over_http()
        assert len(round_trips) - own == own + 1
