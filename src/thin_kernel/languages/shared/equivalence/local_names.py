"""Give local variables standard names, so that functions which differ only in those names read alike."""

from collections.abc import Iterator

from tree_sitter import Node

from thin_kernel.languages.shared.equivalence.conventions import Binding, Equivalence, Rewrite, Span
from thin_kernel.syntax.source.nodes import text, walk
from thin_kernel.syntax.source.parsed import ParsedSource


def numbered_locals(source: ParsedSource, language: Equivalence) -> Iterator[Rewrite]:
    pending = [source.root]
    while pending:
        node = pending.pop()
        if node.type not in language.functions:
            pending += node.named_children
        elif not language.reads_local_names.search(text(node)):
            yield from _in_function(node, language)


def _in_function(function: Node, language: Equivalence) -> Iterator[Rewrite]:
    """Number the variables of a function, and of the functions inside it, in the order in which they appear."""
    nodes = list(walk(function))
    fixed = {"_", *(name for node in nodes for name in language.fixed_names(node))}
    bindings = [binding for node in nodes for binding in language.bindings(node)]
    kept = {(each.scope, text(each.name)) for each in bindings if each.keeps_name}
    declared = {Span.of(each.name): each for each in bindings}
    by_name: dict[str, list[Binding]] = {}
    for binding in sorted(bindings, key=lambda each: each.scope.end_byte - each.scope.start_byte):
        by_name.setdefault(text(binding.name), []).append(binding)
    numbers: dict[tuple[Node, str], int] = {}
    for node in nodes:
        for span, name in (
            [(Span.of(node), text(node))] if language.is_variable(node) else language.variables_in_text(node)
        ):
            innermost = (each for each in by_name.get(name, ()) if _reaches(each, span))
            meant = declared.get(span) or next(innermost, None)
            if meant and name not in fixed and (meant.scope, name) not in kept:
                yield span, f"thin_kernel_{numbers.setdefault((meant.scope, name), len(numbers))}"


def _reaches(binding: Binding, use: Span) -> bool:
    return any(start <= use.start and use.end <= end for start, end in binding.reach)
