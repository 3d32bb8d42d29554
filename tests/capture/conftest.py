import pytest

from tests.anthropic_stand_in import StandIn
from tests.capture.setting import as_said


@pytest.fixture
def model(configure):
    """The Anthropic resolver, talking to a stand-in that keeps each sentence as it was said."""
    with StandIn(as_said) as api:
        configure(RESOLVER="anthropic", ANTHROPIC_OPTIONS=api.options | {"max_retries": 0})
        yield api
