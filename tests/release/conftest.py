import pytest

from tests.support.releasing import Releasing


@pytest.fixture
def project(hosted, monkeypatch):
    monkeypatch.setattr("thin_kernel.release.follow.FIRST_PAUSE", 0.01)
    return Releasing(hosted)
