"""The SDK's own client, against the example project under real WSGI and ASGI servers."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import ClientSession, types
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client
from rest_framework.permissions import BasePermission

from belief_journal import conf
from example_project.servers import Process, free_port, is_listening
from example_project.site import Site
from tests.api.conftest import Caller, refusal
from tests.reading import believed

SERVERS = {
    "wsgi": "gunicorn --bind 127.0.0.1:{} django.core.wsgi:get_wsgi_application()",
    "asgi": "uvicorn --port {} --lifespan off --factory django.core.asgi:get_asgi_application",
}
READING = {"recall", "context", "explain", "open_questions"}


@asynccontextmanager
async def connected(url, key):
    async with (
        create_mcp_http_client({"Authorization": f"Bearer {key}"}) as http,
        streamable_http_client(url, http_client=http) as streams,
        ClientSession(*streams[:2]) as client,
    ):
        await client.initialize()
        yield client


@pytest.mark.parametrize("server", SERVERS)
def test_the_sdks_client_uses_the_tools(journal, tmp_path, server):
    reach = {name: getattr(conf.settings(), name) for name in ("REDIS_CLUSTER", "KEY_PREFIX")}
    site = Site(tmp_path, conf.settings().REDIS_URL, AUTO_RECONCILE=False, **reach)
    site.manage("migrate")
    key = site.manage("belief_key", "create", "desk", "--agent", "agent-1").split()[-1]
    port = free_port()

    async def converse():
        async with connected(f"http://127.0.0.1:{port}/api/agents/agent-1/mcp/", key) as client:
            tools = (await client.list_tools()).tools
            facts = [{"statement": f"Zoë likes {drink}"} for drink in ("tea", "milk", "juice")]
            await asyncio.gather(*(client.call_tool("remember", fact) for fact in facts))
            with pytest.raises(Exception, match="Unknown tool") as unknown:
                await client.call_tool("erase", {"entry_id": "0"})
            return tools, unknown.value, await client.call_tool("recall", {"query": "tea"})

    command = [sys.executable, "-m", *SERVERS[server].format(port).split()]
    with Process(command, tmp_path / "site.log", site.env) as web:
        web.wait_until(lambda: is_listening(port))
        tools, unknown, recalled = asyncio.run(converse())
    hints = {tool.name: tool.annotations.model_dump(by_alias=True) for tool in tools}
    assert {name for name in hints if hints[name]["destructiveHint"]} == {
        "correct",
        "forget",
        "undo",
    }
    assert unknown.error.code == types.INVALID_PARAMS
    assert json.loads(recalled.content[0].text)["claims"][0]["statement"] == "Zoë likes tea"
    assert [entry.by for entry in journal.entries()] == ["desk"] * 3


def send(api, method, path="mcp/", **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return api.post(path, body, headers={"Accept": "application/json, text/event-stream"})


def offered(api):
    return {tool["name"] for tool in send(api, "tools/list").json()["result"]["tools"]}


def call(api, name, **arguments):
    return send(api, "tools/call", name=name, arguments=arguments).json()


def test_only_a_key_for_the_agent_is_let_in(caller):
    assert refusal(send(Caller(None), "tools/list"))[:2] == (401, "not_authenticated")
    assert refusal(send(caller("agent-2"), "tools/list"))[:2] == (403, "permission_denied")
    assert refusal(send(caller(scopes=["review"]), "tools/list"))[0] == 403


def test_it_takes_only_a_post_in_utf_8(api):
    assert refusal(api.get("mcp/"))[0] == 405
    assert refusal(api.post("mcp/", b"\xff")) == (400, "invalid", "body")


def test_a_keys_scopes_choose_its_tools(caller, journal):
    reader = caller(scopes=["read"])
    assert (offered(reader), offered(caller(scopes=["erase"]))) == (READING, {"erase"})
    assert call(reader, "remember", statement="It rains")["error"]["code"] == types.INVALID_PARAMS
    assert journal.entries() == []


def test_a_keys_tags_hide_claims_and_mark_what_it_writes(caller, journal):
    hidden = journal.append("Dana owes money", tags=["billing"])
    api = caller(tags=["support"])
    call(api, "remember", statement="Dana called")
    assert "owes" not in str(call(api, "recall", query="Dana"))
    assert call(api, "forget", entry_id=hidden.id)["result"]["isError"]
    assert believed(journal, tags=["support"]) == ["Dana called"]


def test_it_shares_the_keys_throttle(api, configure):
    configure(API_RATE="2/day")
    answers = [api.get("sheet/"), send(api, "ping"), send(api, "ping")]
    assert [answer.status_code for answer in answers] == [200, 200, 429]


class ReadOnly(BasePermission):
    def has_permission(self, request, view):
        return view.agent_id == "agent-1" and view.scope == "read"


def test_the_hosts_permission_classes_are_asked_about_each_scope(caller, configure):
    configure(API_PERMISSION_CLASSES=["tests.api.test_mcp.ReadOnly"])
    api = caller("*")
    assert offered(api) == READING
    assert send(api, "ping", "/api/agents/-/mcp/?agent_id=other").status_code == 403


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"jsonrpc": "2.0"}'])
def test_what_is_not_a_message_gets_a_protocol_error(api, body):
    answer = api.post("mcp/", body, headers={"Accept": "application/json, text/event-stream"})
    assert (answer.status_code, "code" in answer.json()["error"]) == (400, True)
