"""What the judge makes of a pull request that edits a workflow."""

import pytest

from tests.support.repo import Repo, profile
from tests.support.shop import HONEST

pytestmark = pytest.mark.usefixtures("red_and_green_only")

PATH = ".github/workflows/ci.yml"
CI = "on: pull_request\njobs:\n  test:\n    steps:\n      - uses: actions/checkout@v5\n      - run: make\n"


@pytest.fixture
def refs(github, tmp_path):
    """The action's repository holds a fork's commit too, as on GitHub."""
    action = github.action = Repo(tmp_path / "checkout")
    found = {"old": action.commit("feat: start"), "tip": action.commit("fix: mend")}
    action.git("switch", "--quiet", "--detach")
    found["tagged"] = action.commit("chore: release")
    action.git("tag", "--annotate", "--message", "v6", "v6")
    found["fork's"] = action.commit("feat: steal the token")
    action.git("update-ref", "refs/pull/1/head", "HEAD")
    return found | {"tag": "v6", "unknown tag": "v7", "unknown commit": "a1" * 20}


@pytest.mark.parametrize("ref", ["tag", "tagged", "old"])
def test_evidence_is_trusted_beside_a_ref_of_the_actions_own(hosted, refs, ref):
    pull = hosted.propose(HONEST | {PATH: CI.replace("v5", refs[ref])}, base_files={PATH: CI})
    assert hosted.judge(pull).finding_ids == []


@pytest.mark.parametrize("ref", ["fork's", "unknown tag", "unknown commit"])
def test_any_other_ref_waits_despite_an_exemption(hosted, refs, ref):
    base = {PATH: CI} | profile(risk_exemptions="workflows")
    verdict = hosted.judge(hosted.propose({PATH: CI.replace("v5", refs[ref])}, "ci: move checkout", base_files=base))
    assert verdict.finding_ids == ["risk-workflows", "evidence-unverified"]
    assert "may be a fork's commit" in verdict.finding("risk-workflows")["message"]


@pytest.mark.parametrize(("code", "outcome"), [({}, "pass"), (HONEST, "waiting")], ids=["alone", "with code"])
def test_no_evidence_is_trusted_beside_an_exempted_edit(hosted, code, outcome):
    base = {PATH: CI} | profile(risk_exemptions="workflows")
    verdict = hosted.judge(hosted.propose(code | {PATH: CI.replace("make", "make all")}, base_files=base))
    assert (verdict.outcome, "evidence-unverified" in verdict.finding_ids) == (outcome, bool(code))
