"""Follows the README and then the quickstart in one new project, as a user would."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from example_project.servers import ROOT, Process, RedisServer, free_port
from example_project.site import await_worker

downloads = pytest.mark.skipif(
    not os.environ.get("TEST_PACKAGE"), reason="it downloads packages; set TEST_PACKAGE=1"
)

SESSION = """
import doctest
examples = doctest.DocTestParser().get_doctest(open("session").read(), {}, "session", None, 0)
assert doctest.DocTestRunner().run(examples).failed == 0
"""
ADMIN = """
import belief_journal
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.test import Client

client = Client(headers={"host": "localhost"})
client.force_login(User.objects.create_superuser("admin"))
page = client.get("/admin/belief_journal/indexedjournal/").content.decode()
own = [part.split('"')[0] for part in page.split("/static/") if part.startswith("belief_journal/")]
assert "quickstart" in page and own and all(map(finders.find, own))
print(belief_journal.__file__)
"""


def blocks(page):
    pattern = r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(pattern, (ROOT / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "source", ["checkout", *(pytest.param(name, marks=downloads) for name in ("wheel", "git"))]
)
def test_the_readme_and_the_quickstart_work_in_order(tmp_path, source):
    programs = Path(sys.executable).parent if source == "checkout" else tmp_path / "env/bin"
    own = {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "DJANGO_SETTINGS_MODULE": "mysite.settings",
    }
    env = {name: v for name, v in (os.environ | own).items() if name != "DJANGO_SETTINGS_MODULE"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def session(text):
        (tmp_path / "session").write_text(text)
        run("python", "manage.py", "shell", "-c", SESSION)

    if source != "checkout":
        package = f"git+{ROOT.as_uri()}"
        if source == "wheel":
            run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
            (package,) = tmp_path.glob("*.whl")
        run(sys.executable, "-m", "venv", "env")
        run("python", "-m", "pip", "install", "--no-compile", package)
    run("django-admin", "startproject", "mysite", ".")

    done = []
    with RedisServer(tmp_path / "redis") as redis:
        for language, title, printed in blocks("docs/quickstart.md"):
            code = printed.replace("redis://127.0.0.1:6379", redis.url.removesuffix("/0"))
            if language == "python":
                with (tmp_path / "mysite" / title).open("a") as file:
                    file.write(code)
            elif "migrate" in code:
                run("sh", "-ec", code)
                session("".join(text for kind, _, text in blocks("README.md") if kind == "pycon"))
            elif "curl" in code:
                # The only changes: a free port, and a server that ends with the script.
                port = str(free_port())
                script = code.replace("8000", port).replace(
                    "runserver &",
                    f"runserver {port} --noreload >site.log 2>&1 & trap 'kill $!' EXIT",
                )
                (claim,) = json.loads(run("sh", "-ec", script))["claims"]
                done.append(claim["statement"])
            elif code.startswith("celery"):
                worker = code.split()
            elif title == "with a worker":
                with Process(worker, tmp_path / "worker.log", own, cwd=tmp_path) as started:
                    await_worker(started)
                    session(code)
                done.append(title)
            elif language == "pycon":
                session(code)
        imported = run("python", "manage.py", "shell", "-c", ADMIN)
    assert done == ["Tom works at Acme", "with a worker"]
    assert ("site-packages" in imported) == (source != "checkout")
