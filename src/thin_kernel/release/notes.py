"""The entries of a release's notes: grouped, linked, breaking first, and with maintenance folded away."""

import re
from collections.abc import Iterator, Sequence

from thin_kernel.release.notes_history import NotedChange
from thin_kernel.render.text import block, plain
from thin_kernel.syntax.changelog_groups import BREAKING, DEPENDENCIES, DOCUMENTATION, KINDS, MAINTENANCE, Block, Group
from thin_kernel.syntax.changelog_markup import from_markdown
from thin_kernel.syntax.changelog_style import Style
from thin_kernel.syntax.commit_types import COMMIT_TYPES

BREAKING_LABEL = "Breaking:"
MAINTENANCE_LINE = "Maintenance, which the commits describe"
_SUBJECT = re.compile(
    r"(?:(?::\w+:|[^\x00-\x7f\w])+ ?(?=\w+(?:\([^()]*\))?!?:))?"
    r"(?:(?P<type>\w+)(?:\((?P<scope>[^()]*)\))?!?:\s+)?(?P<text>.*?)(?: \(#(?P<pull>\d+)\))?"
)
_CODE_OR_MENTION = re.compile(r"(`[^`]+`)|(?<![\w/`])(@[A-Za-z\d][\w/-]*(?:\.\w+)*)")
_FENCED = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *``` *$")
_LIST_ITEM = re.compile(r"(?m)^ *(?:[-*+]|\d+\.) +")


def entries(changes: Sequence[NotedChange], style: Style, url: str, changes_url: str) -> list[Group]:
    """Write the changes in a changelog's style. Without `url`, the repository's address, nothing is linked."""
    by_kind: dict[str, list[NotedChange]] = {kind: [] for kind in KINDS}
    for noted in changes:
        by_kind[_kind(noted, style)].append(noted)
    is_all_maintenance = len(by_kind[MAINTENANCE]) == len(changes)
    groups = [Group()]
    for kind, members in by_kind.items():
        if not members:
            continue
        if kind == MAINTENANCE and style.markup != "markdown" and not is_all_maintenance:
            # Only Markdown can fold, so one line stands for them all.
            link = f" ([all changes]({changes_url}))" if changes_url else ""
            blocks = [styled([f"- {MAINTENANCE_LINE}{link}"], style)]
        else:
            blocks = [styled(list(_entry(noted, url, is_flat=style.is_flat)), style) for noted in members]
        is_folded = kind == MAINTENANCE and style.markup == "markdown"
        if is_folded or not style.is_flat:
            groups.append(style.group(kind))
        groups[-1].blocks += blocks
    return groups


def styled(markdown: Sequence[str], style: Style) -> Block:
    """Turn an entry or a paragraph in Markdown into the changelog's markup, with the changelog's bullet."""
    first, *rest = from_markdown(markdown, style.markup)
    if not first.startswith("- "):
        return Block((first, *rest))
    indent = " " * (len(style.bullet) - 2)
    return Block((style.bullet + first[2:], *(line and indent + line for line in rest)))


def _kind(noted: NotedChange, style: Style) -> str:
    if noted.change.breaking or noted.is_pin:
        return DEPENDENCIES if noted.is_pin else BREAKING
    kind = COMMIT_TYPES[noted.change.type].heading
    if kind == DOCUMENTATION and not any(group.kind == kind for group in style.groups):
        return MAINTENANCE if style.is_flat or style.groups else kind
    return "Changed" if style.keeps_a_changelog and kind in ("Performance", "Reverts") else kind


def _entry(noted: NotedChange, url: str, *, is_flat: bool) -> Iterator[str]:
    change = noted.change
    found = _SUBJECT.fullmatch(change.subject)
    parts = found.groupdict() if found else {"text": change.subject}
    # In `parser: handle tabs`, which a person classified, the first word is no type.
    first_word = parts.get("type") or ""
    scope = parts.get("scope") or ("" if first_word.lower() in COMMIT_TYPES else first_word)
    labels = [*[BREAKING_LABEL] * (is_flat and change.breaking), *([f"{_text(scope)}:"] if scope else [])]
    pull = parts.get("pull") or noted.pull
    places = [*([(f"#{pull}", f"pull/{pull}")] if pull else []), (change.sha[:7], f"commit/{change.sha}")]
    links = ", ".join(f"[{name}]({url}/{page})" if url else name for name, page in places)
    label = "".join(f"**{each}** " for each in labels)
    yield f"- {label}{_text(parts['text'])}" + ("" if noted.is_pin else f" ({links})")
    for paragraph in _paragraphs(noted.migration):
        yield from ("", *(line and f"  {line}" for line in paragraph.split("\n")))


def _paragraphs(migration: str) -> Iterator[str]:
    """Write migration text as Markdown in which lists and code keep their shape, and all else is text."""
    parts = _FENCED.split(migration)
    for at in range(0, len(parts), 3):
        for paragraph in filter(str.strip, re.split(r"\n\s*\n", parts[at].strip("\n"))):
            if all(line.startswith(("    ", "\t")) for line in paragraph.split("\n")):
                yield block(re.sub(r"(?m)^(?:    |\t)", "", paragraph), "")
                continue
            lead, *items = (_text(" ".join(each.split())) for each in _LIST_ITEM.split(paragraph))
            marks = (mark.strip() if mark.strip().endswith(".") else "-" for mark in _LIST_ITEM.findall(paragraph))
            listed = "\n".join(f"{mark} {item}" for mark, item in zip(marks, items, strict=True))
            yield from filter(None, (lead, listed))
        if at + 2 < len(parts):
            yield block(parts[at + 2], parts[at + 1])


def _text(words: str) -> str:
    """Keep a commit's words as text. A name after `@` becomes code, so that a GitHub release notifies nobody."""
    return plain(_CODE_OR_MENTION.sub(lambda found: found[1] or f"`{found[2]}`", words))
