"""The guides' examples, run as they are printed."""

import re
import subprocess
import sys

import pytest

from belief_journal import conf
from example_project.servers import ROOT
from tests.reading import believed


def blocks(page, language="python"):
    text = (ROOT / "docs" / "how-to" / f"{page}.md").read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def run(page):
    names = {"__name__": page}
    exec("\n".join(blocks(page)), names)
    return names


@pytest.mark.parametrize("page", ["import-export", "mcp", "several-journals"])
def test_a_guides_own_assertions_hold(configure, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "\nassert " in "\n".join(blocks(page))
    run(page)


def test_a_claim_is_written_only_if_the_transaction_commits(
    configure, django_capture_on_commit_callbacks
):
    guide = run("transactions")
    with django_capture_on_commit_callbacks(execute=True):
        with pytest.raises(ZeroDivisionError):
            guide["change_plan"](1, "Gold", lambda: 1 / 0)
        guide["change_plan"](2, "Pro", lambda: None)
        assert believed(guide["journal"]) == []
    assert believed(guide["journal"]) == ["Dana is on the Pro plan"]


def test_the_support_agent_and_the_testing_guide_work_in_a_new_project(configure, tmp_path):
    def python(*arguments):
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env={"PYTHONPATH": str(ROOT)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("-m", "django", "startproject", "helpdesk", ".")
    settings, urls, agent, tests = blocks("support-agent")
    conftest, *examples = blocks("testing")
    reach = {name: getattr(conf.settings(), name) for name in ("REDIS_URL", "REDIS_CLUSTER")}
    (tmp_path / "support").mkdir()
    for name, code in {
        "helpdesk/settings.py": f"{settings}BELIEF_JOURNAL |= {reach!r}\n",
        "helpdesk/urls.py": urls,
        "support/__init__.py": "",
        "support/agent.py": agent,
        "support/test_agent.py": tests,
        "support/test_examples.py": "\n".join(examples),
        "conftest.py": conftest,
    }.items():
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(code)
    only_django = ("--disable-plugin-autoload", "-p", "pytest_django.plugin")
    assert "8 passed" in python("-m", "pytest", *only_django, "--ds", "helpdesk.settings")
