import pytest

from tests.support.flows import Flows
from thin_kernel.cli import flow as commands


@pytest.fixture
def flows(hosted):
    return Flows(hosted)


@pytest.fixture
def flow(flows):
    """One whose plan has merged."""
    return flows.hosted.replay("planned Flow", flows.planned)


@pytest.fixture
def person_at_the_terminal(monkeypatch):
    return lambda: monkeypatch.setattr(commands, "_ask", lambda _: True)
