import pytest

from tests.capture.setting import as_said
from tests.stand_in import StandIn


@pytest.fixture
def model(configure):
    """The Anthropic resolver, talking to a stand-in that keeps each sentence as it was said."""
    with StandIn(as_said) as api:
        configure(RESOLVER="anthropic", **api.settings("anthropic"))
        yield api
