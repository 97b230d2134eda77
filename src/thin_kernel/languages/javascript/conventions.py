"""The names of Node's files and tools."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from thin_kernel.languages.shared.paths import PathConventions
from thin_kernel.languages.shared.tools import FailureMessages, Skill, ToolConventions

if TYPE_CHECKING:
    from thin_kernel.git.trees import Tree

_SET_UP_NODE = """\
- uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
  with:
    node-version: $version
"""
# This is the package of requirements/corepack/package-lock.json, which a project's own workflow cannot read.
_COREPACK_SHA512 = (
    "77938bb93361e337892bcfaef86d7429272aae71ca34d9ba36f4785cedbc159c"
    "8114c184eb448d0ab05eb492f2291f47d711821ba5362f2b30b323cd74eea4c7"
)
_PROVIDE_COREPACK = f"""\
- name: Provide pnpm and Yarn
  run: |
    case $(node --version) in v16.*) exec corepack enable ;; esac
    cd "$RUNNER_TEMP" && npm pack corepack@0.34.7
    echo "{_COREPACK_SHA512}  corepack-0.34.7.tgz" | shasum --algorithm 512 --check
    npm install --global --force ./corepack-0.34.7.tgz && corepack enable
"""


class JavaScriptPaths(PathConventions):
    source_suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    test_names = (
        r"(?:tests?|test-[^/]*|[^/]*[-_]test)\.[cm]?[jt]s",
        r"[^/]*\.(?:test|spec|test-d)\.[cm]?[jt]sx?(?:\.snap)?",
    )
    test_folders = ("__tests__", "__mocks__", "__snapshots__", "__fixtures__", "cypress")
    harness_names = (r"(?:(?:jest|vitest)[.-]setup|setup-?[tT]ests|test-?[sS]etup)\.[^/]+",)
    manifests = (r"package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|(?:deno|jsr)\.jsonc?",)
    dependency_lists = (r"npm-shrinkwrap\.json",)
    tool_settings = (
        r"[tj]sconfig(?:\.[^/]+)?\.json|(?:biome|turbo|nx|lerna|knip|typedoc)\.json[c5]?|vitest\.workspace\.[^/]+",
        r"(?:jest|vitest|vite|eslint|prettier|babel|rollup|rolldown|webpack|tsup|tsdown|build|playwright|cypress"
        r"|commitlint|stylelint|lint-staged|postcss|karma|ava|knip)"
        r"(?:\.[\w-]+)?\.conf(?:ig)?(?:\.[\w-]+)?\.(?:[cm]?[jt]s|json)",
    )
    leftovers = ("node_modules",)
    build_caches = (r"\.(?:next|turbo|vite)/", r"[^/]*\.tsbuildinfo")
    imported_suffixes = (r"\.(?:[cm]?[jt]sx?|json)",)

    def is_imported_by_folder(self, path: str) -> bool:
        return posixpath.basename(path).startswith("index.")

    def is_importable(self, tree: Tree, path: str, name: str) -> bool:
        from thin_kernel.languages.javascript.visibility import is_importable

        return is_importable(tree, path, name)

    def is_promised(self, released: Tree, head: Tree, path: str, name: str) -> bool:
        """With no `exports`, users can import any file, but a package promises only what `main` passes on.

        A member is promised only with its owner.
        """
        from thin_kernel.languages.javascript.visibility import is_importable

        return is_importable(released, path, name.partition(".")[0], ("exports", "main", "module", "types", "typings"))

    def entry_points(self, tree: Tree, manifest: str) -> frozenset[str] | None:
        from thin_kernel.languages.javascript.manifests import exported_subpaths

        folder, name = posixpath.split(manifest)
        return exported_subpaths(tree, folder) if name == "package.json" else None

    def names_a_third_party(self, module: str) -> bool:
        return not module.startswith(("#", "~", "$"))  # these begin a project's own aliases


class JavaScriptTools(ToolConventions):
    runtimes = ("node",)
    failures = FailureMessages(
        network=(r"\b(?:getaddrinfo|connect) (?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ECONNREFUSED|ETIMEDOUT)",),
        timeout=(
            r"(?:Test|Hook) timed out in \d|Exceeded timeout of \d|(?i:test timed out after \d)",
            r"[tT]imeout of \d+ ?ms exceeded",
        ),
        module=(r"Cannot find (?:module|package) ['\"]", "Failed to (?:resolve import|load url) "),
        name=(
            r"does not provide an export named|Named export '.{0,500}' not found|\b(?:Type|Reference)Error\b",
            'is not defined by "exports"',
        ),
        compile=(r"\bTS[2-7]\d{3}\b",),
        syntax=(r"\bSyntaxError\b|Transform failed|Parse failure|PARSE_ERROR|\bTS1\d{3}\b",),
    )
    skills = (Skill("typescript", r"\.[cm]?tsx?"), Skill("javascript", r"\.[cm]?jsx?"))
    script_manifest = "package.json"

    def manifest_scripts(self, tree: Tree, command: str) -> Mapping[str, str]:
        from thin_kernel.languages.javascript.manifests import package_scripts

        return package_scripts(tree, command)

    def only_gains_steps(self, old: Tree, new: Tree, command: str) -> bool:
        from thin_kernel.languages.javascript.scripts import only_gains_steps

        return only_gains_steps(old, new, command)

    def tests_alone(self, tree: Tree, command: str) -> str | None:
        from thin_kernel.languages.javascript.scripts import tests_alone

        return tests_alone(tree, command)

    def is_script(self, word: str) -> bool:
        return bool(re.search(r"\.[cm]?[jt]s\Z", word))

    def ci_steps(self, tree: Tree, words: Collection[str]) -> Iterator[str]:
        from thin_kernel.languages.javascript.toolchain import TOOLCHAIN
        from thin_kernel.languages.shared.toolchain.steps import set_up_step

        if any(name in words for name in ("node", "npm", "npx", "pnpm", "yarn")):
            yield from set_up_step(tree, TOOLCHAIN, _SET_UP_NODE)
        if "pnpm" in words or "yarn" in words:
            yield _PROVIDE_COREPACK
