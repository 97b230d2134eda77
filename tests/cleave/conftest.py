import pytest

from tests.support.cleaving import Cleaving


@pytest.fixture
def project(repo, tmp_path):
    return Cleaving(repo, tmp_path / "agent")
