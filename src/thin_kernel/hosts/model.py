"""The record that describes a host. The guard and `kernel --help` load every record, so a host imports little."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from thin_kernel.hosts.stream import Stream

TOOL_SECONDS = 3600  # how long a host waits for one of the kernel's tools, since a checkpoint runs a test suite


class Prompt(NamedTuple):
    """This is the text of a skill, a command or a role."""

    name: str
    description: str
    body: str

    def as_markdown(self, **front_matter: object) -> str:
        fields = {**front_matter, "description": self.description}
        lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        return f"---\n{lines}---\n\n{self.body}\n"


class SettingsFile(NamedTuple):
    """This is a file of the user's to which the kernel adds."""

    paths: tuple[str, ...]
    """The first path that exists is used, or else the last."""
    merge: Callable[[bytes], bytes]
    """This adds the kernel's settings to the file's content, or raises ValueError with why it cannot."""
    obstacles: Callable[[bytes], Iterable[tuple[str, str]]] = lambda _: ()
    """This gives a message and a remedy for each setting that keeps the guard or the tools off."""


class Host(NamedTuple):
    """This is all that is particular to one agent program. Paths are from the root of the repository."""

    name: str
    folder: str
    """The host keeps its own files here, and its roles in the subfolder `agents`."""
    skills_folder: str
    commands_folder: str | None
    """A host that has no commands of a project's own gets each command as a skill."""
    role_file: Callable[[Prompt, bool], tuple[str, str]]
    """This gives the name and the content of a role's file, from the role and whether it only reads."""
    headless_command: tuple[str, ...]
    stream: type[Stream]
    trailing_arguments: tuple[str, ...] = ()
    """These end the headless command, after the model and the user's own arguments."""
    settings: tuple[SettingsFile, ...] = ()
    hook_files: tuple[str, ...] = ()
    """These settings files can turn the guard on or off."""
    plugin: str | None = None
    """A host that runs no hook command gets `agents/plugins/<name>.js` at this path."""
    uses_mcp: bool = True
    how_to_trust: str | None = None
    """This says what a person must do before the host runs the guard."""
