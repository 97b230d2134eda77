"""Write the workflow step that sets a project's toolchain up."""

import json
from string import Template

from thin_kernel.git.trees import Tree
from thin_kernel.languages.shared.toolchain.choice import choose
from thin_kernel.languages.shared.toolchain.conventions import ToolchainConventions


def set_up_step(tree: Tree, toolchain: ToolchainConventions, template: str) -> list[str]:
    """Put the version, quoted, in place of `$version`. There is no step where the runner's own version will do.

    A single step cannot try twice, so it asks for the version that is sure to have a build.
    """
    chosen = choose(tree, toolchain).version
    version = chosen and (toolchain.fallback(chosen) or chosen)
    return [Template(template).safe_substitute(version=json.dumps(version))] if version else []
