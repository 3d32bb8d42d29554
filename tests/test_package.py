"""Installs the package as a user would, and follows the quickstart in a new project."""

import os
import re
import subprocess
import sys

import pytest

from example_project.servers import ROOT, RedisServer

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEST_PACKAGE"), reason="it downloads packages; set TEST_PACKAGE=1"
)

USE_IT = """
import doctest, io, sys
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.test import Client

examples = doctest.DocTestParser().get_doctest(open("session").read(), {}, "quickstart", None, 0)
assert doctest.DocTestRunner().run(examples).failed == 0
call_command("belief_key", "create", "k", "--agent", "agent-1", stdout=(out := io.StringIO()))
client = Client(headers={"host": "localhost"})
bearer = {"authorization": "Bearer " + out.getvalue().split()[-1]}
assert len(client.get("/api/agents/agent-1/sheet/?q=tom", headers=bearer).json()["claims"]) == 1
client.force_login(User.objects.create_superuser("admin"))
page = client.get("/admin/belief_journal/indexedjournal/").content.decode()
own = [part.split('"')[0] for part in page.split("/static/") if part.startswith("belief_journal/")]
assert "agent-1" in page and own and all(map(finders.find, own))
assert "site-packages" in sys.modules["belief_journal"].__file__
print("it works")
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_quickstart_works_in_a_new_project(tmp_path, source):
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "env")
    python = tmp_path / "env/bin/python"
    run(python, "-m", "pip", "install", "--no-compile", package)
    run(python, "-m", "django", "startproject", "mysite", ".")

    page = (ROOT / "docs/quickstart.md").read_text()
    with RedisServer(tmp_path / "redis") as redis:
        for name, code in re.findall(r'```python title="(.*?)"\n(.*?)```', page, re.S):
            with (tmp_path / "mysite" / name).open("a") as file:
                file.write(re.sub(r'redis://[^"]*', redis.url, code))
        (tmp_path / "session").write_text(re.search(r"```pycon\n(.*?)```", page, re.S)[1])
        run(python, "manage.py", "migrate")
        assert "it works" in run(python, "manage.py", "shell", "-c", USE_IT)
