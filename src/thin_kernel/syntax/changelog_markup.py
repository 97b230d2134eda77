"""Notes turned from Markdown into a changelog's own markup, and back for a GitHub release."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from markdown_it import MarkdownIt

from thin_kernel.syntax.changelog_groups import BULLET, FENCE
from thin_kernel.syntax.changelog_headings import RULE, Markup

_PARSER = MarkdownIt().disable(["html_inline", "image", "autolink"])
_MARKS = {"strong_open": "**", "strong_close": "**", "em_open": "*", "em_close": "*"}
_RST_SPECIAL = re.compile(r"[\\`*|]|_\b|(?<=:):$|^\.(?=\. )|^[-+:](?=.)")
_RST_INLINE = re.compile(
    r"\\(?P<escaped>.)|``(?P<code>.+?)``|:(?P<role>[\w:-]{1,40}):`(?P<content>[^`]+)`"
    r"|`(?P<text>[^`<]*?) ?(?:<(?P<url>[^`>]+)>)?`(?P<is_link>_{0,2})|(?P<special>[<\[~$&])"
)
_NUMBERED_ROLES = ("pr", "issue", "pull", "gh", "ghpull", "ghissue")


def from_markdown(lines: Sequence[str], markup: Markup) -> list[str]:
    """Turn an entry or a paragraph into another markup. Plain text keeps the words of a link and drops its address."""
    if markup == "markdown":
        return list(lines)
    turned, fence = [], ""
    for line in lines:
        margin = _margin(line)
        if (found := FENCE.match(line)) and found[1].startswith(fence):
            turned += [] if fence or markup == "text" else [f"{margin}::", ""]
            fence = "" if fence else found[1]
        elif fence:
            turned.append(f"    {line}".rstrip())
        else:
            turned.append(margin + _inline(line[len(margin) :], markup))
    return turned


def to_markdown(lines: Sequence[str], markup: Markup, targets: Mapping[str, str]) -> list[str]:
    """Turn an entry or a paragraph into Markdown. `targets` are the addresses of named links, by lower-case name."""
    if markup == "markdown":
        return list(lines)
    if markup == "text":
        return [re.sub(r"`[^`]+`|([\\<\[~$&_]|(?<=\S)\*|\*(?=\S))", _escaped, line) for line in lines]
    return list(_from_rst(lines, targets))


def _margin(line: str) -> str:
    """Give a line's indent with its bullet."""
    indent = line[: len(line) - len(line.lstrip())]
    return indent + (found[0] if (found := BULLET.match(line.lstrip())) else "")


def _escaped(found: re.Match[str]) -> str:
    return f"\\{found[1]}" if found[1] else found[0]


def _inline(markdown: str, markup: Markup) -> str:
    tokens = [child for token in _PARSER.parseInline(markdown) for child in token.children or ()]
    if markup == "text":
        return "".join(f"`{each.content}`" if each.type == "code_inline" else each.content for each in tokens)
    text, url = "", ""
    for token in tokens:
        if token.type == "link_open":
            text, url = f"{text}`", str(token.attrs["href"])
        elif token.type == "link_close":
            text, url = f"{text} <{url}>`__", ""
        elif token.type == "code_inline" and not url:
            # Inline markup counts only between spaces or punctuation, and an escaped space is not shown.
            text += "\\ " * text[-1:].isalnum() + f"``{token.content.strip()}``"
        else:
            text += "\\ " * (text.endswith("``") and bool(re.match(r"[\w(\[]", token.content)))
            text += _MARKS.get(token.type) or _RST_SPECIAL.sub(r"\\\g<0>", token.content)
    return text


def _from_rst(lines: Sequence[str], targets: Mapping[str, str]) -> Iterator[str]:
    """Put each paragraph on one line, since a GitHub release breaks where its source does."""
    at = 0
    while at < len(lines):
        margin, start = _margin(lines[at]), at
        at += 1
        while lines[start].strip() and at < len(lines) and lines[at].strip() and not _margin(lines[at]).strip():
            at += 1
        text = " ".join(line.strip() for line in [lines[start][len(margin) :], *lines[start + 1 : at]])
        is_code = bool(re.match(r"\.\. (?:code|code-block|sourcecode)::", text))
        if at == start + 2 and RULE.fullmatch(lines[start + 1].rstrip()):
            text = f"#### {lines[start].strip()}"
        if not is_code and (text.startswith(".. ") or not text.endswith("::")):
            text = re.sub(r"^\.\. ([\w-]+)::", lambda found: f"**{found[1].capitalize()}:**", text)
            if not text.startswith(".. "):
                yield margin + _RST_INLINE.sub(lambda found: _markdown_for(found, targets), text)
            continue
        if not is_code and text != "::":
            yield margin + _RST_INLINE.sub(lambda found: _markdown_for(found, targets), text[:-1])
        indent, start = " " * len(margin), at
        while at < len(lines) and (not lines[at].strip() or lines[at].startswith(f"{indent} ")):
            at += 1
        code = textwrap.dedent("\n".join(lines[start:at])).strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        yield from (f"{indent}{line}".rstrip() for line in (fence, *code.split("\n"), fence))


def _markdown_for(found: re.Match[str], targets: Mapping[str, str]) -> str:
    if escaped := found["escaped"] or found["special"]:
        return "" if escaped == " " else escaped if escaped.isalnum() else f"\\{escaped}"
    if found["code"]:
        return f"`` {found['code']} ``" if "`" in found["code"] else f"`{found['code']}`"
    if role := found["role"]:
        content = re.sub(r" <.*>$", "", found["content"]).lstrip("~!")
        if role in _NUMBERED_ROLES:
            return re.sub(r"(?<![\w#])(?=\d)", "#", content)
        return f"PEP {content}" if role == "pep" else f"`{content}`"
    if not found["is_link"]:
        return f"`{found[0].strip('`')}`"
    url = found["url"] or targets.get(found["text"].lower())
    return f"[{found['text'] or url}]({url})" if url else found["text"]
