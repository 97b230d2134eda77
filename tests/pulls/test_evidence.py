import io
import json
import zipfile

import pytest

from tests.support.hosted import archive
from tests.support.repo import profile
from tests.support.shop import HONEST
from thin_kernel.pulls import envelope

WORKFLOW = "kernel-evidence.yml"
SHOP_DIGEST_1 = "ccef2b8802e493ce6aa9eaf15ec96cb1f5783b765866604134b3f2b36cdf3606"  # as 963727a computes it


def edit_evidence(github, change):
    document = json.loads(zipfile.ZipFile(io.BytesIO(github.artifacts[-1]["zip"])).read(envelope.FILE))
    change(document)
    github.artifacts[-1]["zip"] = archive(json.dumps(document))


def judged(hosted, pull):
    verdict = hosted.judge(pull)
    return verdict.outcome, *verdict.finding_ids


def test_no_approval_stands_in_for_missing_or_unfinished_evidence(hosted, github):
    pull = hosted.propose(proven=False)
    github.review(pull, "reviewer")
    assert judged(hosted, pull) == ("error", "evidence-missing")
    run = github.start_pull_run(WORKFLOW, pull)
    assert judged(hosted, pull) == ("waiting", "evidence-pending")
    run.update(status="completed", conclusion="action_required")
    assert "is held" in hosted.judge(pull).finding("evidence-pending")["message"]


def test_documentation_gets_its_status_with_no_run(hosted):
    assert judged(hosted, hosted.propose({"README.md": "# Shop\n"}, proven=False)) == ("pass",)


@pytest.mark.parametrize("how", ["cancelled", "expired", "newer run failed", "newer attempt failed"])
def test_evidence_that_is_gone_is_an_error_that_says_how_to_re_run(hosted, github, how):
    pull = hosted.propose()
    assert judged(hosted, pull) == ("pass",)
    if how == "newer run failed":
        github.start_pull_run(WORKFLOW, pull, status="completed", conclusion="failure")
    github.runs[-1].update(
        {"cancelled": {"conclusion": how}, "newer attempt failed": {"run_attempt": 2, "conclusion": "failure"}}.get(
            how, {}
        )
    )
    github.artifacts[-1]["expired"] = how == "expired"
    assert github.runs[-1]["html_url"] in hosted.judge(pull).finding("evidence-missing")["next"]


def test_runs_that_skipped_the_proof_are_passed_over(hosted, github):
    pull = hosted.propose()
    github.start_pull_run(WORKFLOW, pull, status="completed", conclusion="success")
    github.add_jobs(github.start_pull_run(WORKFLOW, pull), {"proof": "skipped", "wake": None})
    cancelled = github.start_pull_run(WORKFLOW, pull, status="completed", conclusion="cancelled")
    github.add_jobs(cancelled, {"proof": "skipped", "wake": "cancelled"})
    github.start_pull_run(WORKFLOW, pull, event="pull_request_review")
    assert judged(hosted, pull) == ("pass",)


def test_a_newer_proof_is_waited_for_whatever_its_title(hosted, github):
    pull = hosted.propose()
    run = github.start_pull_run(WORKFLOW, pull, display_title="Wake the judge")
    github.add_jobs(run, {"proof / evidence": None, "wake": "skipped"})
    assert judged(hosted, pull) == ("waiting", "evidence-pending")


def test_a_run_with_no_jobs_yet_is_waited_for_only_when_no_earlier_evidence_fits(hosted, github):
    pull = hosted.propose()
    github.start_pull_run(WORKFLOW, pull, status="completed", conclusion="action_required")
    assert judged(hosted, pull) == ("pass",)
    edit_evidence(github, lambda document: document.update(merge_base="0" * 40))
    assert judged(hosted, pull) == ("waiting", "evidence-pending")


def test_only_the_profiles_evidence_workflow_counts(hosted):
    pull = hosted.propose(base_files=profile(evidence_workflow=".github/workflows/ci.yml"))
    assert judged(hosted, pull) == ("error", "evidence-missing")
    hosted.prove(pull, "ci.yml")
    assert judged(hosted, pull) == ("pass",)


def test_evidence_must_match_in_every_respect(hosted, github):
    pull = hosted.propose()
    good = github.artifacts[-1]["zip"]
    for field, value, id in [
        ("head", "0" * 40, "evidence-stale"),
        ("merge_base", "0" * 40, "evidence-stale"),
        ("base_branch", "other", "evidence-stale"),
        ("pull_request", 7, "evidence-missing"),
        ("version", 2, "evidence-invalid"),
    ]:
        edit_evidence(github, lambda document, field=field, value=value: document.update({field: value}))
        assert judged(hosted, pull) == ("error", id)
        github.artifacts[-1]["zip"] = good
    hosted.advance_main(profile(test_command="pytest -q"))
    assert "another Profile" in hosted.judge(pull).finding("evidence-stale")["message"]


def test_evidence_with_a_run_left_out_never_passes(hosted, github):
    pull = hosted.propose()
    edit_evidence(github, lambda document: document["evidence"].pop("green"))
    assert hosted.judge(pull).result == "inconclusive"


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"not a zip", "not an archive"),
        (archive("{}", "other.json"), "not an archive"),
        (archive("[" * 10_000), "not evidence"),
        (archive(" " * 2**21), "larger than the limit"),
    ],
    ids=["garbage", "another file", "deep", "bomb"],
)
def test_an_archive_is_untrusted(monkeypatch, data, why):
    monkeypatch.setattr(envelope, "MAX_BYTES", 2**20)
    with pytest.raises(ValueError, match=why):
        envelope.open_envelope(data)


def test_evidence_from_an_edited_workflow_waits_for_a_person(hosted, github):
    pull = hosted.propose(HONEST | {f".github/workflows/{WORKFLOW}": "on: pull_request\n"})
    assert judged(hosted, pull) == ("waiting", "risk-workflows", "evidence-unverified")
    github.review(pull, "reviewer")
    assert hosted.judge(pull).outcome == "pass"


def test_a_head_that_was_offered_to_a_base_with_other_workflows_is_unverified(hosted, github, repo):
    pull = hosted.propose()
    repo.git("switch", "--quiet", "--create", "rigged", "main")
    repo.commit("ci: forge evidence", {f".github/workflows/{WORKFLOW}": "on: pull_request\n"})
    github.push(repo, "rigged")
    repo.git("switch", "--quiet", pull.branch)
    other = github.open_pull(repo, base="rigged")
    github.head_of(other)
    other.state = "closed"
    assert judged(hosted, pull) == ("waiting", "evidence-unverified")


def test_a_run_from_before_a_change_of_base_does_not_count(hosted, github):
    pull = hosted.propose()
    github.event(pull, "base_ref_changed", "author")
    assert judged(hosted, pull) == ("error", "evidence-missing")
    hosted.prove(pull)
    assert judged(hosted, pull) == ("pass",)


def test_version_1_evidence_is_judged_with_its_functions_not_measured(hosted, github):
    def as_version_1(document):
        del document["evidence"]["functions"]
        document["evidence"].update(version=1, profile_digest=SHOP_DIGEST_1)

    pull = hosted.propose()
    assert hosted.judge(pull).functions == {"total": "tested"}
    assert "| Tested | Checked by [`test_total`]" in pull.comments[0]["body"]
    edit_evidence(github, as_version_1)
    verdict = hosted.judge(pull)
    assert (verdict.outcome, verdict.functions) == ("pass", {"total": "not-measured"})
