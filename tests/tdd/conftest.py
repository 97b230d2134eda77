import subprocess

import pytest

from thin_kernel.gate import proving


@pytest.fixture(autouse=True)
def pure_decision(monkeypatch):
    """In every story of this folder, the decision must be made without starting a process, git included."""
    decide = proving.decide

    def without_processes(*facts):
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", lambda argv, **_: pytest.fail(f"The decision ran {argv}."))
            return decide(*facts)

    monkeypatch.setattr(proving, "decide", without_processes)
