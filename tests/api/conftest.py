import json

import pytest
from django.test import Client

from belief_journal import keys


class Caller:
    """Sends JSON with one key. A path with no leading slash is under agent-1."""

    def __init__(self, secret):
        self.secret = secret
        self.client = Client(headers={"Authorization": f"Bearer {secret}"} if secret else {})

    def send(self, method, path, body=None, **extra):
        url = path if path.startswith(("/", "http")) else f"/api/agents/agent-1/{path}"
        raw = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self.client.generic(method, url, raw, "application/json", **extra)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, body=None, **extra):
        return self.send("POST", path, body, **extra)

    def put(self, path, body, **extra):
        return self.send("PUT", path, body, **extra)

    def delete(self, path, **extra):
        return self.send("DELETE", path, **extra)

    def statements(self, path="sheet/"):
        return sorted(claim["statement"] for claim in self.get(path).json()["claims"])

    def pages(self, path):
        found = []
        while path:
            page = self.get(path).json()
            found.append(page["results"])
            path = page["next"]
        return found


def refusal(response):
    error = response.json()
    assert error["detail"]
    return response.status_code, error["code"], error["field"]


@pytest.fixture
def caller(configure):
    def make(agent="agent-1", scopes=keys.SCOPES, name="helpdesk", **options):
        return Caller(keys.issue(name, agent, scopes=scopes, **options)[1])

    return make


@pytest.fixture
def api(caller):
    return caller()


@pytest.fixture
def disjunct(journal, judge):
    judge.says("conflict", "Dana is in Lima", "Dana is in Oslo")
    for city in ("Oslo", "Lima"):
        journal.append(f"Dana is in {city}", subjects=["dana"], tags=["private"])
    journal.reconcile()
    return journal.disjuncts()[0]
