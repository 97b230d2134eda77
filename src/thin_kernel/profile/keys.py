"""The Profile's keys, with their types and defaults. A key is its field's name with spaces."""

import hashlib
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from thin_kernel.profile import values
from thin_kernel.profile.approvers import read_approvers, read_bots
from thin_kernel.profile.exemptions import read_exemptions
from thin_kernel.profile.maintenance import USUAL_BRANCHES

Command = Annotated[str | None, BeforeValidator(values.command)]
Globs = Annotated[tuple[str, ...], BeforeValidator(values.globs)]
Switch = Annotated[bool, BeforeValidator(values.switch)]
Count = Annotated[int, BeforeValidator(values.count)]
Text = Annotated[str | None, BeforeValidator(values.text)]
_ADDED_IN_EVIDENCE_VERSION = {
    "test_memory_limit": 2,
    "mutation_check": 2,
    "risk_exemptions": 3,
    "approvers": 3,
    "required_approvals": 3,
    "trusted_bots": 3,
    "packages": 3,
    "changelog_file": 3,
    "release_branches": 3,
}


class Profile(BaseModel):
    """A Profile holds a repository's settings, validated from the values as they were typed."""

    model_config = ConfigDict(frozen=True, alias_generator=lambda name: name.replace("_", " "))

    setup_command: Command = None
    test_command: Command = None
    regression_command: Command = None
    test_file_patterns: Globs = ()
    implementation_file_patterns: Globs = ()
    risk_patterns: Globs = ()
    risk_exemptions: Annotated[tuple[str, ...], BeforeValidator(read_exemptions)] = ()
    branch_patterns: Globs = ()
    tdd_default_mode: Annotated[Literal["strict", "relaxed", "bypass"], BeforeValidator(values.choice)] = "strict"
    mutation_check: Annotated[Literal["require", "report", "off"], BeforeValidator(values.choice)] = "require"
    test_timeout: Annotated[int | float, BeforeValidator(values.seconds)] = 900
    test_memory_limit: Annotated[int | None, BeforeValidator(values.megabytes)] = None
    parallel_test_runs: Switch = True
    version_file: Annotated[tuple[str, ...], BeforeValidator(values.version_files)] = ()
    tag_format: Annotated[str, BeforeValidator(values.tag_format)] = "v{version}"
    packages: Globs = ()
    changelog_file: Text = None
    release_branches: Globs = USUAL_BRANCHES
    release_workflow: Text = None
    version_bump_rule: str | None = None
    auto_merge: Switch = False
    solo_maintainer: Annotated[str | None, BeforeValidator(values.login)] = None
    approvers: Annotated[tuple[str, ...], BeforeValidator(read_approvers)] = ()
    required_approvals: Annotated[Count, Field(ge=1)] = 1
    trusted_bots: Annotated[tuple[str, ...], BeforeValidator(read_bots)] = ()
    evidence_workflow: Text = None
    max_parallel_tasks: Annotated[Count, Field(ge=1)] = 5
    max_retries: Count = 3
    max_review_rounds: Count = 3
    model_tiers: Annotated[tuple[str, ...], BeforeValidator(values.tiers)] = ()

    @property
    def commands(self) -> list[str]:
        return [command for command in (self.setup_command, self.test_command, self.regression_command) if command]

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def digest_in(self, evidence_version: int) -> str:
        """Give the digest that evidence of this version holds: an older kernel knew fewer keys."""
        unknown = {name for name, since in _ADDED_IN_EVIDENCE_VERSION.items() if since > evidence_version}
        return hashlib.sha256(self.model_dump_json(exclude=unknown).encode()).hexdigest()


KEYS = tuple(name.replace("_", " ") for name in Profile.model_fields)
