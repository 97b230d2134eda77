import pytest
from click.testing import CliRunner

from scripts.github_check.command import main
from scripts.github_check.trials import Trials
from tests.github_check.rig import Printed
from tests.support.act import COMMIT
from tests.support.github.state import NAME


@pytest.fixture
def check(github, monkeypatch):
    """Runs the command against the fake GitHub. `meanwhile` happens in place of each pause, until `pauses` run out."""
    token = github.token("admin")
    monkeypatch.setenv("GITHUB_SERVER_URL", github.url)
    monkeypatch.setenv("GH_TOKEN", token)

    def run(*args, meanwhile=lambda: None, pauses=8, typed="", name=NAME):
        left = iter(range(pauses))

        def pause(trials):
            meanwhile()
            if next(left, None) is None:
                trials.deadline = 0

        monkeypatch.setattr(Trials, "pause", pause)
        arguments = [name, "--uses", f"OWNER/thin-kernel@{COMMIT}", *args]
        done = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
        assert token not in done.output
        return Printed(done.exit_code, done.stdout, done.stderr)

    return run
