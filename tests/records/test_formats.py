"""What version 1 stored must open in every later release. Add a sample for a new version, and edit none."""

import json

from tests.support.hosted import archive
from thin_kernel.git.repository import Repository
from thin_kernel.pulls.envelope import open_envelope
from thin_kernel.records.flow import FlowRecord
from thin_kernel.records.release import find_record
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
VERDICT_1 = {
    "version": 1,
    "head": "2b",
    "outcome": "pass",
    "approver": "a",
    "waiver": {"reason": "-->", "approver": "a"},
}


def test_evidence_version_1_opens_whole():
    assert open_envelope(archive(json.dumps(EVIDENCE_1))).model_dump(mode="json") == EVIDENCE_1


def test_verdict_record_version_1_is_json_inside_one_html_comment():
    text, end, rest = VerdictRecord(**VERDICT_1).as_comment().removeprefix("<!-- thin-kernel:verdict ").partition("-->")
    assert (json.loads(text), end, rest) == (VERDICT_1, "-->", "")


def test_release_record_version_1_opens_whole(repo):
    stored = {"version": 1, "release": "2.0.0", "tag": "v2.0.0", "previous_tag": None, "head": "2b"}
    stored |= {"proposed": "1.1.0", "chosen": True}
    head = repo.commit(f"chore(release): 2.0.0\n\nKernel-Release: {json.dumps(stored)}\n")
    assert find_record(Repository(repo.path), head, "v2.0.0")[1].model_dump() == stored


def test_flow_record_version_1_opens_whole():
    stored = {"version": 1, "corrects_flow": 3, "corrects_release": "v2.0.0"}
    record = FlowRecord.read(f"<!-- thin-kernel:flow {json.dumps(stored)} -->\n\n## Goal")
    assert stored.items() <= record.model_dump().items()
