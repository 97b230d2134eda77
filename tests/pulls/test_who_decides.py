"""Forks, approvers by path, trusted bots and an admin's override."""

import pytest

from tests.support.hosted import RISKY
from tests.support.repo import profile
from tests.support.shop import HONEST, WITH_DISCOUNT
from thin_kernel.profile.approvers import read_approvers
from thin_kernel.render.text import prose

pytestmark = pytest.mark.usefixtures("red_and_green_only")

BOT = "dependabot[bot]"
UNTESTED = {"cart.py": WITH_DISCOUNT}


@pytest.fixture(autouse=True)
def people(github):
    github.roles |= {"alice": "write", "bob": "write"}
    github.teams["acme/security"] = ["Alice"]


def test_an_outsiders_fork_merges_only_once_it_is_approved(hosted, github):
    pull = hosted.propose(author="outsider", fork=True)
    assert hosted.judge(pull).finding_ids == ["fork-approval"]
    assert not hosted.merge(pull)["merged"]
    github.review(pull, "reviewer")
    hosted.judge(pull)
    assert hosted.merge(pull)["merged"]


def test_a_writers_fork_needs_no_approval(hosted):
    assert hosted.judge(hosted.propose(fork=True)).outcome == "pass"


@pytest.mark.parametrize(
    "base",
    [
        profile(approvers="*=@bob, auth.py=@alice"),
        profile(approvers="CODEOWNERS") | {".github/CODEOWNERS": "* @bob\n/auth.py @alice # the login\n"},
    ],
    ids=["people", "CODEOWNERS"],
)
def test_only_an_owner_of_the_risky_path_approves_it(hosted, github, base):
    pull = hosted.propose(RISKY, base_files=base)
    github.review(pull, "bob")
    assert hosted.judge(pull).outcome == "waiting"
    assert prose("It still needs @alice for auth.py.") in pull.comments[0]["body"]
    github.review(pull, "alice")
    assert hosted.judge(pull).outcome == "pass"


def test_a_change_cannot_name_its_own_owners(hosted, github):
    base = profile(approvers="CODEOWNERS") | {"CODEOWNERS": "* @alice\n"}
    pull = hosted.propose(HONEST | {"CODEOWNERS": "* @bob\n"}, base_files=base)
    github.review(pull, "bob")
    assert hosted.judge(pull).outcome == "waiting"


def test_a_team_approves_only_when_a_token_can_read_it(hosted, github):
    pull = hosted.propose(RISKY, base_files=profile(approvers="@acme/security"))
    github.review(pull, "alice")
    verdict = hosted.judge(pull)
    assert (verdict.outcome, "`team-token`" in verdict.finding("approvers-unread")["next"]) == ("waiting", True)
    token = github.token("admin", members="read")
    assert hosted.judge(pull, variables={"KERNEL_TEAM_TOKEN": token})["approver"] == "alice"


def test_high_risk_needs_the_required_number_of_approvals(hosted, github):
    pull = hosted.propose(RISKY, base_files=profile(required_approvals=2))
    github.review(pull, "alice")
    assert "2 approvals in all" in hosted.judge(pull).finding("approval-needed")["message"]
    github.review(pull, "bob")
    assert hosted.judge(pull)["approver"] == "alice, bob"


def test_only_an_owner_waives(hosted, github):
    pull = hosted.propose(UNTESTED, base_files=profile(approvers="@alice"))
    github.comment(pull, "bob", f"/kernel waive {github.head_of(pull)} no time")
    assert hosted.judge(pull).outcome == "blocked"
    github.comment(pull, "alice", f"/kernel waive {github.head_of(pull)} it cannot be tested")
    assert hosted.judge(pull)["waiver"]["approver"] == "alice"


@pytest.mark.parametrize(
    "typed",
    [
        "`@bob`, `auth/**=@alice @acme/security`",
        "bob; auth/**: @alice, @acme/security",
        "`**`: `@bob`\n`auth/**`: `@alice` or `@acme/security`",
        "** @bob, auth/** @alice @acme/security",
    ],
)
def test_approvers_read_the_same_however_they_are_typed(typed):
    assert read_approvers(typed) == ("**=@bob", "auth/**=@alice @acme/security")


@pytest.mark.parametrize(
    ("author", "signed", "files", "merged"),
    [
        (BOT, (BOT, "web-flow"), HONEST, True),
        (BOT, (BOT, None), HONEST, False),
        (BOT, (BOT, "author"), HONEST, False),
        (BOT, ("author", "web-flow"), HONEST, False),
        (BOT, (BOT, "web-flow"), RISKY, False),
        ("other[bot]", ("other[bot]", "web-flow"), HONEST, False),
        ("author", (BOT, "web-flow"), HONEST, False),
    ],
    ids=["its own", "unsigned", "signed by a person", "a person's", "high risk", "another bot", "opened by a person"],
)
def test_a_trusted_bots_own_low_risk_update_needs_no_label(hosted, github, author, signed, files, merged):
    pull = hosted.propose(files, base_files=profile(auto_merge="on", trusted_bots="dependabot"), author=author)
    github.signed[github.head_of(pull)] = signed
    github.review(pull, "reviewer")
    hosted.judge(pull)
    assert hosted.merge(pull, "--auto")["merged"] is merged


def override(github, pull, login):
    return github.comment(pull, login, f"/kernel override {github.head_of(pull)} the site is down")


def test_an_admins_override_lifts_the_verdict_and_no_other_check(hosted, github):
    pull = hosted.propose(UNTESTED)
    override(github, pull, "admin")
    assert "admin overrode tdd-no-test" in hosted.judge(pull).finding("overridden")["message"]
    github.check_run(github.head_of(pull), "test", "failure")
    assert not hosted.merge(pull)["merged"]
    github.check_run(github.head_of(pull), "test", "success")
    assert hosted.merge(pull)["override"] == {"reason": "the site is down", "admin": "admin"}
    trailers = github.bare.git("log", "-1", "--format=%(trailers)", "main")
    assert trailers.splitlines() == ["Override-Reason: the site is down", "Overridden-By: admin"]


def test_an_override_needs_an_admin_an_unedited_comment_and_this_head(hosted, github):
    pull = hosted.propose(UNTESTED)
    override(github, pull, "reviewer")
    comment = override(github, pull, "admin")
    comment["updated_at"] = github.now()
    assert hosted.judge(pull).finding_ids == ["tdd-no-test", "approval-ignored", "approval-ignored"]
    override(github, pull, "admin")
    hosted.push(pull, {"cart.py": f"{WITH_DISCOUNT}RATE = 1\n"})
    assert hosted.judge(pull).outcome == "blocked"


@pytest.mark.parametrize(("base", "outcome"), [({}, "blocked"), (profile(solo_maintainer="admin"), "pass")])
def test_the_author_overrides_only_as_the_solo_maintainer(hosted, github, base, outcome):
    pull = hosted.propose(UNTESTED, base_files=base, author="admin")
    override(github, pull, "admin")
    assert hosted.judge(pull).outcome == outcome


@pytest.mark.parametrize("more", [{}, {"README.md": "Shop\n"}], ids=["the same head", "one more commit"])
def test_a_label_is_not_shed_by_opening_the_commits_under_a_new_name(hosted, github, repo, more):
    first = hosted.propose(labels=["risk:high"])
    first.state = "closed"
    repo.git("switch", "--quiet", "--create", "feat/price-discounts")
    second = hosted.propose(more) if more else github.open_pull(repo)
    hosted.prove(second)
    assert hosted.judge(second).categories == ["declared"]
