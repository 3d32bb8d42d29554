"""The manual's examples, run as they are printed."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from example_project.servers import ROOT

PAGE = (ROOT / "docs/how-to/frameworks.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r'```python title="(.*?)"\n(.*?)```', PAGE, re.S))


def model_for(framework):
    if framework == "openai-agents":
        pytest.importorskip("agents").set_tracing_disabled(True)
        testing = pytest.importorskip("agents.testing")
        return testing.ScriptedModel([[testing.assistant_message("Noted.")]])
    if framework == "pydantic-ai":
        return pytest.importorskip("pydantic_ai.models.test").TestModel(call_tools=[])
    return pytest.importorskip(framework)


@pytest.mark.parametrize("framework", EXAMPLES)
def test_an_examples_own_assertions_hold(configure, framework):
    assert "\nassert " in EXAMPLES[framework]
    # In a thread, since `run_sync` leaves an event loop behind.
    with ThreadPoolExecutor() as pool:
        pool.submit(exec, EXAMPLES[framework], {"model": model_for(framework)}).result()
