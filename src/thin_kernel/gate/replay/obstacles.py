"""Why a project's tests cannot run or pass whatever the commit, and the Profile line that mends it."""

from dataclasses import dataclass

from thin_kernel.findings import Finding, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.languages.base import languages
from thin_kernel.languages.shared.causes import blame
from thin_kernel.profile.keys import Profile
from thin_kernel.stack.detect import detect
from thin_kernel.tdd.decision import Proof
from thin_kernel.tdd.green import Green, green_of

_INSTALLS = "<a command that installs what the tests need>"
_REPORTS = "<a command that runs the tests, and writes JUnit XML or TAP to {report}>"


@dataclass(frozen=True)
class Obstacle:
    """Commits with the same `cause` fail in one way. A `value` in angle brackets is for a person to fill in."""

    cause: str
    finding: Finding
    key: str
    value: str


def obstacle_in(proof: Proof, tree: Tree, profile: Profile) -> Obstacle | None:
    ids = (catalogue.TDD_INCONCLUSIVE, catalogue.TDD_BASE_FAILING)
    finding = next((each for each in proof.findings if each.id in ids), None)
    green = green_of(proof.evidence) if proof.evidence else None
    if finding is None or green is None or green.holds:
        return None
    cause, key, value = _remedy(green, tree, profile)
    return Obstacle(cause, finding, key, value)


def _remedy(green: Green, tree: Tree, profile: Profile) -> tuple[str, str, str]:
    """Give the cause, and the key and the value that mend it."""
    run, problem = green.run, green.run.problem
    if problem == "timeout":
        return problem, "test timeout", str(int(4 * profile.test_timeout))
    if problem == "memory-limit":
        return problem, "test memory limit", "<more than the tests need, such as 8 GB>"
    if problem == "setup-failed":
        return problem, "setup command", _INSTALLS
    causes = {each.cause for each in green.load_errors} | {each.cause for each in green.failed}
    cannot_fetch = not green.failed and blame("exception", run.output) == "network"
    if "module" in causes or cannot_fetch or problem == "runner-missing":
        detected = detect(tree)
        beyond = (
            f"<`{detected.setup_command}`, and whatever else the tests need>"
            if detected and detected.setup_command
            else ""
        )
        return "not-installed", "setup command", beyond or _INSTALLS
    if failing := [each.id for each in green.failed] or [each.path or "the suite" for each in green.load_errors]:
        return failing[0], "test command", f"<a command under which `{failing[0]}` passes, or that leaves it out>"
    alone = next(filter(None, (language.tools.tests_alone(tree, run.command) for language in languages())), None)
    otherwise = _REPORTS if problem or not green.passed else f"<`{run.command}` without the step that fails>"
    return problem or "command", "test command", alone or otherwise
