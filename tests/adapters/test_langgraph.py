import asyncio
import random
import uuid

import pytest

from belief_journal import NeverRecordError
from tests.reading import believed

pytest.importorskip("langgraph")

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

from belief_journal.adapters.langgraph import JournalStore

DANA = ("users", "dana")
NAMESPACES = [("users",), DANA, ("users", "Dana"), ("users", "dana2"), (*DANA, "a/b é"), ("docs",)]
KEYS = ["theme", "Theme", "theme ", "", "ﬁle", "file", "名前", "k" * 300, "k" * 301, "a~b"]
FILTERS = [None, {"n": 1}, {"n": {"$gte": 1, "$ne": 2}}, {"in": {"tags": ["a"]}}, {"absent": None}]


@pytest.fixture
def store(configure):
    return JournalStore()


def plain(items):
    return [item and (item.namespace, item.key, item.value) for item in items]


@pytest.mark.parametrize("seed", range(3))
def test_it_answers_as_langgraphs_own_store_does(store, seed):
    pick, own, used = random.Random(seed).choice, InMemoryStore(), set()
    for _ in range(120):
        namespace, key = pick(NAMESPACES), pick(KEYS)
        value = {"n": pick([0, 1, 2, 2.5]), "in": {"tags": pick([["a"], [], None])}}
        prefix = pick(NAMESPACES)[: pick([0, 1, 2, 3])]
        page = {"limit": pick([0, 2, 50]), "offset": pick([0, 0, 3])}
        match = {"prefix": pick([None, prefix, ("*", "dana")]), "suffix": pick([None, ("dana",)])}
        deleting, wanted, depth = pick([0, 0, 1]), pick(FILTERS), pick([None, 1, 2])
        answers = []
        for each in (store, own):
            # The in-memory store would list a namespace that was only deleted from.
            if deleting and namespace in used:
                each.delete(namespace, key)
            else:
                each.put(namespace, key, value)
            answers.append(
                (
                    plain(each.get(namespace, name) for name in KEYS),
                    plain(each.search(prefix, filter=wanted, **page)),
                    each.list_namespaces(max_depth=depth, **match, **page),
                )
            )
        used.add(namespace)
        assert answers[0] == answers[1]


def test_a_deleted_item_stays_gone_and_keeps_its_history(store, clock):
    for theme in ("dark", "light"):
        store.put(DANA, "Prefs", {"theme": theme})
        clock.advance(days=1)
    item = store.get(DANA, "Prefs")
    assert (item.created_at.day, item.updated_at.day) == (1, 2)
    store.delete(DANA, "Prefs")
    assert store.get(DANA, "Prefs") is None
    clock.advance(seconds=1)
    store.journal(DANA).reconcile()
    assert (store.search(DANA), believed(store.journal(DANA))) == ([], [])
    values = [record.value for record in store.history(DANA, "Prefs")]
    assert values == [{"theme": "dark"}, {"theme": "light"}, None]
    store.erase(DANA, "Prefs")
    assert store.history(DANA, "Prefs") == []


def test_an_erased_namespace_is_empty_and_can_be_used_again(store):
    for namespace in (DANA, ("users", "sam")):
        store.put(namespace, "a", {"n": 1})
    store.journal(DANA).erase_all()
    assert plain(store.search(("users",))) == [(("users", "sam"), "a", {"n": 1})]
    store.put(DANA, "a", {"n": 2})
    assert store.get(DANA, "a").value == {"n": 2}


def test_a_query_ranks_across_namespaces_and_the_rest_follow(store):
    store.put(("users", "al"), "a", {"text": "Drinks green juice"})
    store.put(DANA, "b", {"text": "Has a cat"})
    store.put(DANA, "c", {"text": "Likes green tea", "kind": "taste"})
    store.put(DANA, "d", {"text": "Green tea, green tea"}, index=False)
    found = store.search(("users",), query="green tea")
    assert [(item.key, item.score) for item in found] == [
        ("c", 1),
        ("a", 0.5),
        ("b", None),
        ("d", None),
    ]
    assert [item.key for item in store.search((), query="green", filter={"kind": "taste"})] == ["c"]


def test_a_batch_reads_first_and_writes_nothing_if_a_value_holds_a_secret(store):
    secret = PutOp(DANA, "b", {"card": "4111 1111 1111 1111"})
    with pytest.raises(NeverRecordError):
        store.batch([PutOp(DANA, "a", {"n": 1}), secret])
    assert store.batch([PutOp(DANA, "a", {"n": 2}), GetOp(DANA, "a")]) == [None, None]
    assert [record.value for record in store.history(DANA, "a")] == [{"n": 2}]


def test_writers_side_by_side_lose_nothing(store):
    keys = [str(uuid.UUID(int=random.Random(n).getrandbits(128))) for n in range(40)]

    async def use():
        await asyncio.gather(*(store.aput(DANA, key, {"n": 1}) for key in keys))
        await asyncio.gather(*(store.aput(DANA, keys[0], {"n": n}) for n in range(5)))
        await store.adelete(DANA, keys[1])
        return await store.asearch(DANA, limit=100), await store.alist_namespaces()

    items, namespaces = asyncio.run(use())
    assert ({item.key for item in items}, namespaces) == (set(keys) - {keys[1]}, [DANA])
    assert len(store.history(DANA, keys[0])) == 6


def test_langmems_tools_run_on_it_in_a_graph(store):
    namespace = ("users", "{user_id}")
    tools = ToolNode([create_manage_memory_tool(namespace), create_search_memory_tool(namespace)])

    def run(name, **args):
        call = AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call-1"}])
        model = GenericFakeChatModel(messages=iter([call, "Done."]))
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": model.invoke(state["messages"])})
        graph.add_node("tools", tools).add_edge(START, "model").add_edge("tools", "model")
        graph.add_conditional_edges("model", tools_condition)
        state = graph.compile(store=store).invoke({"messages": ["Hi"]}, {"user_id": "dana"})
        return state["messages"][-2].content

    run("manage_memory", content="Has a cat")
    key = run("manage_memory", content="Lives in Oslo").split()[-1]
    run("manage_memory", content="Lives in Lima", action="update", id=key)
    found = run("search_memory", query="where does she live", limit=1)
    assert ("Lima" in found, "Oslo" in found, "cat" in found) == (True, False, False)
    run("manage_memory", action="delete", id=key)
    assert [item.value for item in store.search(DANA)] == [{"content": "Has a cat"}]
