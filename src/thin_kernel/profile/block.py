"""The `Project Profile` block of a Markdown file, with its values checked."""

import difflib
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.git.trees import Tree
from thin_kernel.profile import lines
from thin_kernel.profile.exemptions import NEVER_EXEMPT
from thin_kernel.profile.keys import KEYS, Profile
from thin_kernel.profile.lines import PROFILE_PATH, TITLE, ProfileLine

_MOST_NOTES = 50


@dataclass(frozen=True)
class ProfileBlock:
    """This holds the settings that a file states. `found` is False when the file has no `Project Profile` block."""

    profile: Profile
    notes: tuple[Finding, ...] = ()
    found: bool = True
    typed: tuple[tuple[str, str], ...] = ()


def block_in_tree(tree: Tree) -> ProfileBlock:
    return parse_block(lines.document_in_tree(tree), PROFILE_PATH)


def block_in_file(path: Path) -> ProfileBlock:
    block = parse_block(lines.document_in_file(path), str(path))
    if not block.found:
        remedy = f"Put the settings under the heading `## {TITLE}`."
        raise lines.invalid(f"{path} has no Profile block.", remedy, str(path))
    return block


def parse_block(data: bytes, path: str) -> ProfileBlock:
    section = lines.section_in(data, path)
    if section is None:
        return ProfileBlock(Profile(), found=False)
    settings = list(lines.settings_in(section.items, KEYS))
    unknown = [setting for setting in settings if setting.key not in KEYS]
    notes = [_unknown_key(setting, path) for setting in unknown[:_MOST_NOTES]]
    if not settings:
        remedy = "Write each setting as a list item outside any code fence, such as: - test command: `make test`"
        notes.append(
            Finding(
                catalogue.PROFILE_EMPTY, Outcome.NOTE, "The Profile block sets nothing.", remedy, path, section.line
            )
        )
    stated = lines.by_key(settings, KEYS, path)
    profile = _validate(stated, path)
    for category in NEVER_EXEMPT:
        if any(entry.startswith(f"{category}=") for entry in profile.risk_exemptions):
            message = f"`{category}` risk always needs a person, so its exemption has no effect."
            line = stated["risk exemptions"].line
            notes.append(Finding(catalogue.PROFILE_IDLE_EXEMPTION, Outcome.NOTE, message, "Remove it.", path, line))
    return ProfileBlock(profile, tuple(notes), typed=tuple((setting.key, setting.value) for setting in settings))


def _validate(settings: dict[str, ProfileLine], path: str) -> Profile:
    try:
        return Profile.model_validate({key: setting.value for key, setting in settings.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        raise lines.bad_value(settings[str(problem["loc"][0])], reason, path) from None


def _unknown_key(setting: ProfileLine, path: str) -> Finding:
    nearest = difflib.get_close_matches(setting.key[:100], KEYS, n=1, cutoff=0)[0]
    message = f"'{setting.key}' is not a Profile key, so it has no effect. The nearest is '{nearest}'."
    remedy = f"Write `{nearest}: <value>` if you meant that."
    return Finding(catalogue.PROFILE_UNKNOWN_KEY, Outcome.NOTE, message, remedy, path, setting.line)
