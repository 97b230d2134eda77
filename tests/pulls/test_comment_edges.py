"""The comment on odd, large and untrusted input. These stories judge risk in a local repository, and run no tests."""

from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from pydantic import ValidationError

from tests.support.repo import analysis_of
from tests.support.shop import HONEST, SHOP
from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.gate.branch import Branch
from thin_kernel.gate.check import Subject, check
from thin_kernel.git.repository import Repository
from thin_kernel.github.model import Issue, PullRequest
from thin_kernel.github.pulls import Activity
from thin_kernel.pulls.comment import MAX_CHARACTERS, comment_body
from thin_kernel.pulls.judgement import Judgement
from thin_kernel.records.verdict import VerdictRecord
from thin_kernel.results.pulls import CheckWithConsent, Waiver
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.evidence import FunctionMeasure, NamedTest
from thin_kernel.tdd.mutation.verdict import JudgedFunction
from thin_kernel.tdd.tampering.expected import EditedExpectation

URL = "https://github.com/acme/shop"


def judged(repo, base, files):
    repo.start(base).commit("feat: change it", files)
    tip, head = repo.git("rev-parse", "main", "HEAD").split()
    checked = check(Subject(Repository(repo.path), tip, head, Branch("feat/change-it")), None, parts=["risk"])
    pull = PullRequest.model_validate(
        {"head": {"sha": head, "ref": "feat/change-it"}, "base": {"sha": tip, "ref": "main"}}
    )
    verdict = CheckWithConsent(checked.verdict.findings, checked.verdict.gate)
    return Judgement(verdict, checked, Activity(pull, [], [], []), tip)


def body_of(judgement, *findings, proof=None, task=None):
    checked = replace(judgement.checked, proof=proof)
    return comment_body(
        replace(judgement, checked=checked, verdict=judgement.verdict.with_findings(*findings)), URL, task
    )


def proof_with(repo, **measured):
    [changed] = analysis_of(repo).changed_functions
    return Proof("proven", functions=(JudgedFunction(changed, FunctionMeasure(path="", name="", line=1, **measured)),))


def test_no_text_from_the_change_the_evidence_or_the_task_adds_markup(repo):
    judgement = judged(repo, SHOP, HONEST)

    def markup(text):
        proof = proof_with(repo, killed=1, killed_by=[NamedTest(path=text, name=text)])
        proof = replace(proof, expectations=(EditedExpectation(text, text, text, 1),))
        finding = Finding(catalogue.TDD_FAILING, Outcome.BLOCKED, f"It says {text}", "Mend it.", text, 3, text)
        task = Issue(number=1, title=text, body=f"## Acceptance criteria\n\n- It is {' '.join(text.split())}")
        body = body_of(judgement, finding, proof=proof, task=task)
        tokens = MarkdownIt().enable("table").parse(body)
        inner = [child for token in tokens for child in token.children or ()]
        assert not any("@bob" in token.content for token in inner if token.type == "text")
        return [token.type for token in (*tokens, *inner) if token.type not in ("text", "code_inline")]

    plain = markup("plain")
    for text in ("a | b \\| c", "`](x) [a](b)", "```\n# a\n```", "</details><img>", "@bob\r- a", "\\"):
        assert markup(text) == plain, text


def test_a_test_that_only_ran_a_function_is_not_said_to_check_it(repo):
    judgement = judged(repo, SHOP, HONEST)
    reached = [NamedTest(path="tests", name="test_discount")]
    body = body_of(judgement, proof=proof_with(repo, killed=1, reached_by=reached))
    assert (
        f"| Tested | Run by [`test_discount`]({URL}/blob/{repo.git('rev-parse', 'HEAD')}/tests/test_cart.py#L8) |"
        in body
    )
    assert "| Tested | The evidence does not name them |" in body_of(judgement, proof=proof_with(repo, killed=1))


@pytest.mark.parametrize("tests", [[{"path": "", "name": "a"}] * 6, [{"path": "", "name": "a" * 301}]])
def test_evidence_names_only_a_few_tests_with_short_names(tests):
    with pytest.raises(ValidationError):
        FunctionMeasure(path="cart.py", name="total", line=1, killed_by=tests)


def test_a_link_leads_to_the_side_that_has_the_line(repo):
    judgement = judged(repo, SHOP, {"docs/a (é) #1.md": "# A\n"})
    head = repo.git("rev-parse", "HEAD")
    body = body_of(
        judgement,
        Finding(catalogue.RISK_SECRETS, Outcome.WAITING, "A key.", "", "docs/a (é) #1.md", 1),
        Finding(catalogue.TAMPER_TEST_DELETED, Outcome.WAITING, "It is gone.", "", "tests/test_cart.py", 4),
    )
    assert f"({URL}/blob/{head}/docs/a%20%28%C3%A9%29%20%231.md?plain=1#L1)" in body
    assert f"({URL}/blob/{judgement.tip}/tests/test_cart.py#L4)" in body


def test_a_blocked_change_also_says_who_must_approve_it(repo):
    body = body_of(
        judged(repo, SHOP, {"auth.py": "ROUNDS = 12\n"}),
        Finding(catalogue.TDD_FAILING, Outcome.BLOCKED, "A test fails", "Mend it"),
        Finding(catalogue.APPROVAL_NEEDED, Outcome.NOTE, "It still needs alice", "Ask them"),
    )
    assert "**Next:** Mend it\n\n**Then:** Review this head and approve it. It still needs alice\n" in body


def test_a_broken_manifest_is_named_and_a_password_in_a_url_is_left_out(repo):
    files = {
        "package.json": '{"dependencies": ',
        "requirements.txt": "shop @ https://me:hidden@example.invalid/a.zip\n",
    }
    body = body_of(judged(repo, SHOP, files))
    assert "| `shop` | *added* | `@ https://…@example.invalid/a.zip` |" in body
    assert "too many to compare:\n\n- [`package.json`]" in body


def test_a_change_inside_a_type_is_shown_though_its_first_line_is_the_same(repo):
    store = "package shop\n\ntype Store interface {\n\tGet() int\n%s}\n"
    body = body_of(judged(repo, {"store.go": store % ""}, {"store.go": store % "\t// Put is new.\n\tPut(n int)\n"}))
    assert "        Get() int\n  +     Put(n int)\n    }" in body


def test_a_huge_change_keeps_the_marker_the_verdict_and_every_section(repo):
    def files(version):
        module = "".join(f"def f{number}(a{version}):\n    pass\n" for number in range(300))
        pins = "".join(f"{'p' * 150}{number}=={version}\n" for number in range(3000))
        return {"api.py": module, "requirements.txt": pins}

    judgement = judged(repo, files(1), files(2))
    judgement = replace(judgement, verdict=replace(judgement.verdict, waiver=Waiver("\U0001f600" * 1000, None)))
    findings = (Finding(catalogue.TDD_FAILING, Outcome.BLOCKED, f"{at}" + "<é" * 900, "Mend it.") for at in range(500))
    body = body_of(judgement, *findings)
    assert 0.8 * MAX_CHARACTERS < len(body.encode()) <= MAX_CHARACTERS
    assert VerdictRecord.read(body.partition("\n")[0]).outcome == "blocked"
    titles = [line.lstrip("# ") for line in body.splitlines() if line.startswith("##")]
    assert titles == ["Thin Kernel: blocked", "What blocks it", "What needs approval", "Signatures", "Packages"]
    assert body.count("<details>") == body.count("</details>")
