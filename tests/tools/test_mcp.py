import asyncio
import json
import sys

from mcp import ClientSession, StdioServerParameters, stdio_client

from belief_journal import conf
from example_project.servers import ROOT
from tests.reading import believed


def test_the_sdks_client_remembers_and_recalls_over_stdio(journal, tmp_path):
    reach = {n: getattr(conf.settings(), n) for n in ("REDIS_URL", "REDIS_CLUSTER", "KEY_PREFIX")}
    server = StdioServerParameters(
        command=sys.executable,
        args=[str(ROOT / "manage.py"), "belief_mcp", "--agent", "agent-1", "--no-reconcile"],
        env={
            "DEMO_DATA": str(tmp_path),
            "BELIEF_JOURNAL": json.dumps(reach | {"AUTO_RECONCILE": False}),
        },
    )

    async def converse():
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            tools = (await client.list_tools()).tools
            await client.call_tool("remember", {"statement": "Zoë prefers tea"})
            wrong = await client.call_tool("forget", {})
            return tools, wrong, await client.call_tool("recall", {"query": "tea"})

    tools, wrong, recalled = asyncio.run(converse())
    hints = {tool.name: tool.annotations.model_dump(by_alias=True) for tool in tools}
    assert {tool.name: hints[tool.name]["readOnlyHint"] for tool in tools} == {
        **dict.fromkeys(["remember", "correct", "forget", "undo", "answer_question"], False),
        **dict.fromkeys(["recall", "context", "explain", "open_questions"], True),
    }
    assert (wrong.model_dump(by_alias=True)["isError"], "entry_id" in wrong.content[0].text) == (
        True,
        True,
    )
    assert json.loads(recalled.content[0].text)["claims"][0]["statement"] == "Zoë prefers tea"
    assert believed(journal) == ["Zoë prefers tea"]
