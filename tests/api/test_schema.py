import os
import re
from collections import Counter
from contextlib import suppress

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from tests.api.test_access import routes

EXAMPLES = int(os.environ.get("API_RUNS", 5))
"""For each operation and mode. `API_RUNS=300 pytest tests/api/test_schema.py` is the long run."""
CHECKS = {
    # A schema cannot say that a time must parse, or that a statement must not be blank.
    "positive_data_acceptance": {"expected-statuses": ["2xx", 400, 404, 409]},
    "negative_data_rejection": {"expected-statuses": [400, 401, 404, 409, 413]},
}


@pytest.fixture
def described(client):
    return client.get("/api/schema/?format=json").json()


@pytest.fixture
def application():
    """Outside Django's test client, each request would close the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_and_has_every_route(described):
    validate_schema(described)
    listed = [op["operationId"] for path in described["paths"].values() for op in path.values()]
    assert sorted(listed) == sorted(name for _, _, name in routes())


def test_the_browsable_page_loads_nothing_from_another_host(client):
    page = client.get("/api/docs/")
    assert (page.status_code, "swagger-ui-bundle.js" in page.text) == (200, True)
    assert not re.search(r'(src|href)="(https?:)?//', page.text)


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_schemathesis_finds_nothing(application, caller, configure, journal, disjunct, mode):
    configure(API_RATE=None)
    journal.beliefs.upsert("diet", "fish", subject="dana")
    real = {
        "agent_id": "agent-1",
        "entry_id": disjunct.entry_ids[0],
        "disjunct_id": disjunct.id,
        "key": "diet",
    }
    headers = {"Authorization": f"Bearer {caller('*').secret}"}
    config = schemathesis.Config.from_dict(
        {"checks": CHECKS, "generation": {"with-security-parameters": False}}
    )
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", application, config=config)
    operations = [found.ok() for found in schema.get_all_operations()]
    if mode.is_negative:
        operations = [found for found in operations if len(found.query) or len(found.body)]
    answered = Counter()

    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(case=operation.as_strategy(mode), aimed=st.booleans())
        def check(case, aimed):
            if aimed:
                case.path_parameters = {n: real.get(n, v) for n, v in case.path_parameters.items()}
            if isinstance(case.body, list) and case.operation.path.endswith("/entries/"):
                return  # It takes a list too, which the schema leaves out.
            if isinstance(case.query.get("wait"), int | float) and 0 < case.query["wait"] <= 60:
                case.query["wait"] = 0.001
            answered[case.call_and_validate(headers=headers).status_code] += 1

        # Some operations take so little that the generator finds no wrong input for them.
        with suppress(Unsatisfiable):
            check()
    assert answered[400 if mode.is_negative else 200] >= len(operations)
