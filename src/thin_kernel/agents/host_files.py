"""The files that the kernel generates whole for a host: its skills, commands, roles and plugin."""

from collections.abc import Iterator
from pathlib import Path

from thin_kernel.agents.guard.files import READ_ONLY_ROLES
from thin_kernel.agents.prompts import prompts
from thin_kernel.hosts.model import Host

_PLUGINS = Path(__file__).parent / "plugins"


def generated_files(host: Host) -> Iterator[tuple[str, str]]:
    """Give the path and the content of each file.

    A host's own command hides a project's of the same name, so each command is also there as `kernel-NAME`.
    """
    for skill in prompts("skills"):
        yield f"{host.skills_folder}/{skill.name}/SKILL.md", skill.as_markdown(name=skill.name)
    for command in prompts("commands"):
        name = f"kernel-{command.name}"
        if host.commands_folder:
            yield f"{host.commands_folder}/{command.name}.md", command.as_markdown()
            yield f"{host.commands_folder}/{name}.md", command.as_markdown()
        else:
            body = command.body.replace("$ARGUMENTS", "see their message.")
            yield f"{host.skills_folder}/{name}/SKILL.md", command._replace(body=body).as_markdown(name=name)
    for role in prompts("roles"):
        name, content = host.role_file(role, role.name in READ_ONLY_ROLES)
        yield f"{host.folder}/agents/{name}", content
    if host.plugin:
        parts = (_PLUGINS / f"{name}.js" for name in ("call", host.name))
        yield host.plugin, "\n".join(part.read_text(encoding="utf-8") for part in parts)
