import json

import pytest

from tests.agents.commands import EVASIVE, HARMLESS, PUBLISHING
from tests.support.hooks import as_process, event, on_bash, ruling


@pytest.fixture
def root(repo):
    repo.write({"CONTEXT.md": "# Words\n", "docs/a.md": "", ".worktree/cart/.git": "gitdir: ../../.git\n"})
    repo.git("config", "alias.ship", "push origin")
    return repo.path


def test_harmless_commands_pass(root):
    assert [(command, ruled) for command in HARMLESS if (ruled := on_bash(root, command))[0] != "allow"] == []


def test_evasive_commands_are_denied_with_what_to_do_instead(root):
    rulings = {command: on_bash(root, command) for command in EVASIVE}
    assert [command for command, (decision, why) in rulings.items() if decision != "deny" or "Next: " not in why] == []


def test_publishing_a_package_needs_a_persons_consent(root):
    assert [command for command in PUBLISHING if on_bash(root, command)[0] != "ask"] == []


@pytest.mark.parametrize(
    ("command", "instead"),
    [
        ("git push", "kernel submit"),
        ("git tag v1", "kernel release prepare"),
        ("git worktree add x", "kernel task start"),
        ("gh pr merge 3", "kernel task merge"),
        ("gh pr ready 3", "`kernel submit --ready`"),
        ("gh api graphql -f query='mutation { markPullRequestReadyForReview }'", "`kernel submit --ready`"),
        ("gh issue create", "kernel task create"),
    ],
)
def test_a_denial_names_the_kernel_command(root, command, instead):
    assert instead in on_bash(root, command)[1]


def test_only_the_root_context_and_the_wiring_need_a_persons_consent(root):
    (root / "words.md").symlink_to("CONTEXT.md")
    for path in (
        "CONTEXT.md",
        f"{root}/docs/../CONTEXT.md",
        ".worktree/cart/CONTEXT.md",
        "words.md",
        ".claude/settings.json",
    ):
        assert ruling(root, "Edit", {"file_path": path})[0] == "ask"
    for command in (
        "echo x >> CONTEXT.md",
        "cd docs && sed -i s/a/b/ ../CONTEXT.md",
        "ls | tee CONTEXT.md",
        "git rm CONTEXT.md",
        "echo x >> $PWD/CONTEXT.md",
        "sed -i s/a/b/ *.md",
        "rm -rf .claude",
        "rtk sed -i s/a/b/ CONTEXT.md",
        "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: CONTEXT.md\n*** End Patch\nEOF",
    ):
        assert on_bash(root, command)[0] == "ask"
    assert on_bash(root, "kernel setup --yes")[0] == "ask"
    assert ruling(root, "Write", {"file_path": "docs/CONTEXT.md"})[0] == "allow"
    patch = {"command": "*** Begin Patch\n*** Update File: CONTEXT.md\n*** End Patch"}
    assert ruling(root, "apply_patch", patch, turn_id="t")[0] == "deny", "Codex is not known to ask"


@pytest.mark.parametrize(
    ("role", "allowed", "denied"),
    [
        ("developer", "KERNEL_ROLE=developer kernel tdd red -c 1; git commit -am x", "kernel task submit"),
        ("developer", "kernel tdd green; echo x > cart.py", "KERNEL_ROLE=primary kernel tdd green"),
        ("architect", "echo x > docs/design.md; kernel flow plan start", "echo x > cart.py"),
        ("reviewer", "KERNEL_ROLE=reviewer kernel task review 3 2>&1 >/dev/null", "git commit -am fix"),
        ("reviewer", "git diff > ../scratch.diff", "sed -i s/a/b/ docs/a.md"),
        ("reviewer", 'T=$(mktemp); pytest > $T; cd "$(mktemp -d)" && echo x > t.py', "git checkout -- ."),
        ("reviewer", "git clean -nd; git add -n .; git commit --dry-run", "rtk git commit -nm --dry-run"),
        ("developer", "flake8 kernel tests", "rtk kernel merge"),
        ("goal-verify", "KERNEL_ROLE=goal-verify kernel flow complete --holds '1: x'", "kernel task merge"),
        ("Explore", "kernel flow complete", "kernel flow complete --holds '1: x'"),
    ],
)
def test_the_host_says_which_role_an_agent_has(root, role, allowed, denied):
    assert [on_bash(root, command, agent_type=role)[0] for command in (allowed, denied)] == ["allow", "deny"]


@pytest.mark.parametrize("role", ["developer", "architect", "reviewer", "goal-verify", "Explore"])
def test_every_agent_may_ask_what_a_finding_means(root, role):
    assert on_bash(root, "kernel explain tdd-never-red", agent_type=role)[0] == "allow"


def test_tools_are_judged_as_commands_are(root):
    review = {"action": "review", "number": 3, "role": "reviewer"}
    assert ruling(root, "mcp__kernel__task_control", review)[0] == "deny"
    assert ruling(root, "kernel_task_control", review, agent_type="reviewer")[0] == "allow"
    assert ruling(root, "Write", {"file_path": "cart.py"}, agent_type="reviewer")[0] == "deny"
    assert ruling(root, "mcp__github__merge_pull_request", {})[0] == "deny"
    assert ruling(root, "mcp__github__get_pull_request", {})[0] == ruling(root, "Read", {})[0] == "allow"


@pytest.mark.parametrize(
    "payload", ["", "{", "[]", '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": 3}}']
)
def test_it_denies_when_it_fails_itself(payload):
    done = as_process(payload)
    assert (done.returncode, json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]) == (0, "deny")


def test_allowing_a_call_prints_nothing_and_loads_nothing_heavy(root):
    done = as_process(
        event("PreToolUse", root, tool_name="Bash", tool_input={"command": "git log | head"}), "-Ximporttime"
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout, "thin_kernel.syntax.shell" in loaded) == (0, "", True)
    assert loaded & {"click", "rich", "pydantic", "socket", "subprocess", "dataclasses"} == set()
