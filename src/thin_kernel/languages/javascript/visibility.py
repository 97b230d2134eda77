"""Which exports a package's users can reach, when its package.json lists its entry points in `exports`."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.javascript.conventions import JavaScriptPaths
from thin_kernel.languages.javascript.manifests import package_json, strings_in
from thin_kernel.languages.javascript.syntax import JavaScriptSource, read
from thin_kernel.languages.javascript.syntax.modules import Import, imports, last_word, specifiers
from thin_kernel.syntax.source.nodes import field, first, items, name_of, text, unquoted, walk

_SCRIPT = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?\Z")
_BUILD_FOLDERS = re.compile(r"(?:(?:dist|build|lib|out|esm|cjs|types|src|source)/)*")
_LONGEST_CHAIN = 8


def is_importable(tree: Tree, path: str, name: str, keys: tuple[str, ...] = ("exports",)) -> bool:
    """Say whether the entry points under these keys of package.json pass a name on."""
    folder = posixpath.dirname(path)
    while folder and f"{folder}/package.json" not in tree:
        folder = posixpath.dirname(folder)
    entries = _entry_points(tree, folder, keys)
    owner, _, member = name.partition(".")
    return entries is None or _is_offered(tree, entries, path, owner, is_member=bool(member), depth=0)


@lru_cache(maxsize=8)
def _entry_points(tree: Tree, folder: str, keys: tuple[str, ...]) -> frozenset[str] | None:
    """List the source files behind the keys. The result is None without them, or if one file cannot be found."""
    prefix = posixpath.join(folder, "")
    scripts = [path.removeprefix(prefix) for path in tree.entries if path.startswith(prefix) and _SCRIPT.search(path)]
    found: set[str] = set()
    manifest = package_json(tree, folder)
    for target in (posixpath.normpath(each) for key in keys for each in strings_in(manifest.get(key))):
        if not _SCRIPT.search(target) and posixpath.splitext(target)[1]:
            continue
        # A build keeps a file's name, and changes its suffix and its top folder.
        wanted = re.compile(re.escape(_stem(target)).replace(r"\*", ".*"))
        if not (sources := [prefix + script for script in scripts if wanted.fullmatch(_stem(script))]):
            return None
        found.update(sources)
    return frozenset(found) or None


def _stem(path: str) -> str:
    return _BUILD_FOLDERS.sub("", _SCRIPT.sub("", path), count=1)


def _is_offered(tree: Tree, entries: frozenset[str], path: str, name: str, *, is_member: bool, depth: int) -> bool:
    """A name is private when each file that loads it only uses it inside functions, or passes it to such a file."""
    if path in entries or depth > _LONGEST_CHAIN:
        return True
    for reader in _readers(tree, path):
        for offered in _passed_on(reader, path, name, is_member=is_member):
            if offered is None or _is_offered(
                tree, entries, reader.path, offered, is_member=is_member, depth=depth + 1
            ):
                return True
    return False


@lru_cache(maxsize=16)
def _readers(tree: Tree, path: str) -> list[JavaScriptSource]:
    # `..` names a folder's index by no word of its own.
    words = ["require", "import", "from"] if JavaScriptPaths().is_imported_by_folder(path) else [last_word(path)]
    paths = [each for each in tree.may_hold(words, JavaScriptPaths.source_suffixes) if not layout.is_test(each)]
    sources = (read(each, data) for each, data in tree.read_each(paths))
    return [source for source in sources if any(source.may_mean(each, path) for each in _modules(source.root))]


def _modules(root: Node) -> set[str]:
    """List the modules that a script loads, or takes types from."""
    return {*specifiers(root), *(unquoted(source) for node in items(root) if (source := field(node, "source")))}


def _passed_on(reader: JavaScriptSource, path: str, name: str, *, is_member: bool) -> Iterator[str | None]:
    """Yield the names under which a reader exports this one. None means that it may get out in some other way."""
    statements: list[Node] = []
    bound: set[str] = set()
    for statement in items(reader.root):
        source = field(statement, "source")
        if taken := [each for each in imports(statement) if reader.may_mean(each.module, path)]:
            bound.update(each.bound for each in taken if _may_hold(each, name))
        elif statement.type == "export_statement" and source and reader.may_mean(unquoted(source), path):
            yield from _re_exported(statement, name)
        else:
            statements.append(statement)
    if any(reader.may_mean(module, path) for statement in statements for module in specifiers(statement)):
        yield None
    # An instance that a function makes may reach users, and with it the members of its class.
    used = (node for statement in statements for node in walk(statement, None if is_member else _is_function_body))
    if any(node.type.endswith("identifier") and text(node) in bound for node in used):
        yield None


def _may_hold(imported: Import, name: str) -> bool:
    return imported.name in (name, "*", "default")


def _re_exported(statement: Node, name: str) -> Iterator[str | None]:
    if clause := first(statement, "export_clause"):
        yield from (text(field(each, "alias")) or name for each in items(clause) if name_of(each) == name)
    else:
        yield None if first(statement, "namespace_export") else name


def _is_function_body(node: Node) -> bool:
    parent = node.parent
    has_parameters = bool(field(parent, "parameters") or field(parent, "parameter"))
    return has_parameters and field(parent, "body") == node
