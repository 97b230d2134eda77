"""What version 1 stored must open in every later release. Add a sample for a new version, and edit none."""

import json

import pytest

from tests.support.hosted import archive
from thin_kernel.git.repository import Repository
from thin_kernel.profile.keys import Profile
from thin_kernel.pulls.envelope import open_envelope
from thin_kernel.records.brief import Brief
from thin_kernel.records.flow import FlowRecord, GraphRecord, RequirementsRecord, VerificationRecord
from thin_kernel.records.log import TaskLog
from thin_kernel.records.release import find_release_commit
from thin_kernel.records.task import PullRecord, TaskRecord
from thin_kernel.records.thread import AnswerRecord
from thin_kernel.records.verdict import VerdictRecord

RUN = {
    "tree": "3c",
    "command": "pytest",
    "exit_code": 1,
    "problem": "no-report",
    "detail": "",
    "narrowed": True,
    "results": [
        {"id": "t.py::a", "path": "t.py", "name": "a", "status": "failed", "cause": "assertion", "message": "no"}
    ],
    "load_errors": [{"path": "u.py", "cause": "name", "message": "no tax"}],
    "output": "1 failed",
}
RUNS = dict.fromkeys(("green", "green_again", "base", "red", "red_again", "red_on_head", "old"), RUN)
EVIDENCE_1 = {
    "version": 1,
    "pull_request": 7,
    "base_branch": "main",
    "merge_base": "1a",
    "head": "2b",
    "evidence": {
        "version": 1,
        "base_tree": "4d",
        "head_tree": "3c",
        "profile_digest": "5e",
        "borrowed": ["v.py"],
        **RUNS,
    },
}
EVIDENCE_2 = EVIDENCE_1 | {
    "evidence": EVIDENCE_1["evidence"] | {"version": 2, "green": RUN | {"exit_code": None, "problem": "memory-limit"}}
}
FUNCTION_2 = {
    "path": "cart.py",
    "name": "total",
    "line": 1,
    "not_measured": None,
    "is_reached": True,
    "uncovered": [4],
    "killed": 1,
    "untried": 2,
    "survivors": [{"line": 2, "before": "a + b", "after": "a - b"}],
    "by_whole_suite": True,
}
MEASURED_EVIDENCE_2 = EVIDENCE_2 | {"evidence": EVIDENCE_2["evidence"] | {"functions": [FUNCTION_2]}}
VERDICT_1 = {
    "version": 1,
    "head": "2b",
    "outcome": "pass",
    "approver": "a",
    "waiver": {"reason": "-->", "approver": "a"},
}


@pytest.mark.parametrize("sample", [EVIDENCE_1, EVIDENCE_2, MEASURED_EVIDENCE_2], ids=["1", "2", "2 with functions"])
def test_evidence_opens_whole(sample):
    assert open_envelope(archive(json.dumps(sample))).model_dump(mode="json", exclude_unset=True) == sample


def test_the_profile_digest_in_evidence_version_1_does_not_change():
    assert Profile().digest_in(1) == "acea45e4e0bbfc0d48914c6c4a6b4370a9133f5407c1978d75a7e1fcaa916982"


def test_verdict_record_version_1_is_json_inside_one_html_comment():
    text, end, rest = VerdictRecord(**VERDICT_1).as_comment().removeprefix("<!-- thin-kernel:verdict ").partition("-->")
    assert (json.loads(text), end, rest) == (VERDICT_1, "-->", "")


def test_release_record_version_1_opens_whole(repo):
    stored = {"version": 1, "release": "2.0.0", "tag": "v2.0.0", "previous_tag": None, "head": "2b"}
    stored |= {"proposed": "1.1.0", "chosen": True}
    head = repo.commit(f"chore(release): 2.0.0\n\nKernel-Release: {json.dumps(stored)}\n")
    [record] = find_release_commit(Repository(repo.path), head, "release/v2.0.0").records
    assert json.loads(record.trailer.removeprefix("Kernel-Release:")) == stored


ROW = {"phase": "red", "criteria": [1], "cycle": 1, "command": "pytest", "exit_code": 1, "kind": "assertion"}
LOG_1 = {
    "baseline": "1a",
    "dropped": 2,
    "regression": "3c",
    "submitted": "2b",
    "refused": "tdd-no-test",
    "retried": 7,
    "refusals": 1,
    "failed_heads": ["4d"],
    "blocked_heads": ["5e"],
    "checkpoints": [ROW | {"tree": "3c", "status": "pass"}],
    "cycles": [
        {"number": 1, "criteria": ["6f"], "tests": "7a", "code": "9c", "seen": ["8b"], "red": ["0d"], "green": True}
    ],
    "review": {"head": "2b", "specification": "pass", "quality": "block", "notes": "No."},
    "judged": {"head": "2b", "outcome": "pass", "tdd": "proven"},
}


@pytest.mark.parametrize(
    ("kind", "record", "stored"),
    [
        ("flow", FlowRecord, {"slug": "cart", "digest": "1a", "corrects_flow": 3, "corrects_release": "v2.0.0"}),
        ("requirements", RequirementsRecord, {"digest": "1a"}),
        ("graph", GraphRecord, {}),
        ("verification", VerificationRecord, {"digest": "1a", "commit": "2b", "tasks": [4], "holds": [True]}),
        ("answer", AnswerRecord, {"verb": "confirm", "how": "comment", "by": "a", "digest": "1a"}),
        ("task", TaskRecord, {"flow": 1, "branch": "feat/cart", "after": [3], "replaces": [2]}),
        ("pull", PullRecord, {"flow": 1, "task": 4}),
        ("log", TaskLog, LOG_1),
    ],
)
def test_a_flows_records_version_1_open_whole(kind, record, stored):
    stored = {"version": 1, **stored}
    assert (
        stored.items() <= record.read(f"<!-- thin-kernel:{kind} {json.dumps(stored)} -->\n\nText").model_dump().items()
    )


def test_the_digests_that_records_hold_do_not_change():
    brief = Brief.read("## Goal\n\nLess.\n\n## Acceptance criteria\n\n- [ ] It is less")
    assert (brief.digest, brief.keys) == ("db383ff307119ca0", ["983cb9e3"])
