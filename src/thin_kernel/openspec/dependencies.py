"""Which groups of a tasks.md wait for which. Prose makes an edge only where it names a group."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.openspec.tasks import TaskGroup, Tasks

_VERBS = "depend(?:s|ent)? (?:up)?on|blocked by|prerequisites?(?=:)|after|requires?|needs|builds on"
_VERB = rf"(?<!not )(?<!n't )\b(?P<verb>{_VERBS})\b:?\s*"
_BETWEEN = re.compile(r"\s*(?:,\s*(?:and\s+)?|and\s+|&\s*|\+\s*)")
_ALL_ABOVE = re.compile(r"(?i)(?:all(?: of the| the)?|everything)(?: groups)? (?:above|previous|earlier|prior)\b")
_RANGE = r"(\d{1,4})(?:\s*(?:[-\u2013\u2014]|to|through)\s*(\d{1,4}))?"
_ENDS = re.compile(r"\s*(?:[),;&+]|\.(?!\d)|and\b|\Z)")
_SECTION = re.compile(r"(?i)dependenc|(?:execution|completion) order|\A\W*order(?:ing)?\W*\Z")
_ASIDE = re.compile(r"(?i)parallel|within|inside|example|strategy|external")
_IN_THE_SECTION = re.compile(rf"(?i){_VERB}|\b(?:before|blocks)\b|\u2192|->")
_IN_A_GROUP = re.compile(r"(?i)depends on\b|blocked by\b|(?:dependencies|prerequisites?):\s*\S")
_DENIAL = re.compile(r"(?i)\b(?:no|none|nothing)\b")


class Order(NamedTuple):
    """`needs` gives the groups that each group waits for, by position.

    `unread` lists the lines that state a dependency which was not understood, counted from 0.
    """

    needs: dict[int, set[int]]
    unread: list[int]


def group_order(tasks: Tasks) -> Order:
    """Order the groups by what the file says of them. Raise a Refusal if a named group is not there."""
    names, stated, section = _GroupFinder(tasks.groups), annotated(tasks), {*dependency_lines(tasks)}
    order = Order({group.position: stated.get(group.position, set()) for group in tasks.groups}, [])
    for at, line in enumerate(tasks.document.prose):
        own = next((group for group in tasks.groups if at in group.lines), None)
        text, is_read = re.sub(r"<!--.*?-->|\*\*|__|`", "", line), False
        for verb in re.finditer(_VERB, text, re.IGNORECASE):
            subjects = names.subjects(text[: verb.start()]) or ([own] if own else [])
            is_strong = verb["verb"].lower().startswith(
                ("depend", "blocked", "prerequisite")
            ) or text.lstrip().startswith("#")
            for subject in subjects:
                named = {each.position for each in names.objects(text[verb.end() :], subject, is_strong=is_strong)}
                order.needs[subject.position] |= named - {subject.position}
                is_read |= bool(named)
        claims = _IN_THE_SECTION.search(text) if at in section else own and _IN_A_GROUP.match(without_markup(line))
        if claims and not is_read and not _DENIAL.search(text):
            order.unread.append(at)
    return order


def annotated(tasks: Tasks) -> dict[int, set[int]]:
    """Give what each group with a `<!-- depends: -->` annotation waits for."""
    names, pattern = _GroupFinder(tasks.groups), r"(?is)<!--\s*depends(?:[ _-]on)?\s*:(.*?)-->"
    return {
        group.position: names.stated(" ".join(stated).strip(), group)
        for group in tasks.groups
        if (stated := re.findall(pattern, group.text))
    }


def dependency_lines(tasks: Tasks) -> Iterator[int]:
    """List the lines under each heading such as `Dependencies` that has no tasks.

    A part about parallel work, or about the order within one group, is left out.
    """
    document, grouped = tasks.document, {at for group in tasks.groups for at in group.lines}
    headings = {heading.line: heading for heading in document.headings}
    section, aside = 0, 0  # the levels of the open headings, or 0
    for at in range(len(document.prose)):
        if heading := headings.get(at):
            section, aside = (level if level < heading.level else 0 for level in (section, aside))
            if not section and heading.level > 1 and _SECTION.search(heading.text):
                section = heading.level
            elif section and not aside and _ASIDE.search(heading.text):
                aside = heading.level
        if section and not aside and at not in grouped:
            yield at


def without_markup(line: str) -> str:
    """Give a line's words, without its list marker, its emphasis or its comments."""
    return re.sub(r"\A[\s>#]*(?:[-*+] |\d+[.)] )?|<!--.*?-->|\*+|__|`", "", line).strip()


class _GroupFinder:
    def __init__(self, groups: Sequence[TaskGroup]) -> None:
        self._groups = groups
        is_numbered = any(group.number is not None for group in groups)
        self._by_number = {group.number if is_numbered else group.position: group for group in reversed(groups)}
        words = "|".join({"group", "section", *(group.word for group in groups if group.word)})
        self._word = rf"(?:{words})s?\s+#?"

    def stated(self, text: str, group: TaskGroup) -> set[int]:
        """Read the groups that an annotation lists. Each of its items must name a group."""
        found: set[int] = set()
        for item in re.split(r",|(?<=\d)\s+(?=\d)", text):
            named = list(self.objects(item.strip(), group, is_strong=True))
            if not named and item.strip().lower() not in ("", "none"):
                raise _unknown(item.strip())
            found |= {each.position for each in named}
        return found

    def subjects(self, before: str) -> list[TaskGroup]:
        more = rf"(?:\s*(?:[,&\u2013\u2014-]|,? and|to|through)\s*(?:{self._word})?\d+)*"
        found = re.search(
            rf"(?i)\b{self._word}\d+{more}(?: \([^()]*\))?:? (?:is |are |comes? |all |both )?\Z", before[-200:]
        )
        return (
            [
                group
                for first, last in re.findall(_RANGE, found[0].partition("(")[0])
                for group in self._numbered(first, last)
            ]
            if found
            else []
        )

    def objects(self, text: str, subject: TaskGroup, *, is_strong: bool) -> Iterator[TaskGroup]:
        """Find the groups that a phrase names.

        A bare number counts after `depends on`, and not in `after 3 retries`.
        """
        if _ALL_ABOVE.match(text):
            yield from self._groups[: subject.position - 1]
        has_word = False
        while True:
            numbers = re.match(rf"(?i)({self._word})?{_RANGE}(?!\w|\.\d)", text)
            task = re.match(r"(?i)(?:tasks? )?(\d+\.\d+)\b", text)
            if numbers and (has_word := has_word or bool(numbers[1]) or (is_strong and self._is_whole(numbers))):
                yield from self._numbered(numbers[2], numbers[3])
                text = self._past_title(text[numbers.end() :])
            elif task and is_strong:
                yield from (
                    each for each in self._groups if any(box.text.startswith(f"{task[1]} ") for box in each.boxes)
                )
                text = text[task.end() :]
            elif (titled := self._titled(text, is_strong=is_strong))[0]:
                yield titled[0]
                text = text[titled[1] :]
            else:
                return
            if not (more := _BETWEEN.match(text)):
                return
            text = text[more.end() :]

    def _is_whole(self, numbers: re.Match[str]) -> bool:
        rest = numbers.string[numbers.end() :]
        return bool(_ENDS.match(rest)) or self._past_title(rest) != rest

    def _past_title(self, text: str) -> str:
        bare = text.lstrip(".: (")
        group, length = self._titled(bare, is_strong=True)
        return bare[length:].removeprefix(")") if group else text

    def _titled(self, text: str, *, is_strong: bool) -> tuple[TaskGroup | None, int]:
        """Find groups by title. In plain prose, a title of one word must stand alone, spelled as in its heading."""
        for group in sorted(self._groups, key=lambda group: -len(group.title)):
            is_sure = is_strong or " " in group.title
            title = re.escape(group.title.replace("`", ""))
            end = "" if is_sure else r"(?! (?!is|are|has|and|group|section)\w)"
            if found := re.match(rf"""(?:the )?["']?{title}(?!\w)["']?{end}""", text, re.IGNORECASE if is_sure else 0):
                return group, found.end()
        return None, 0

    def _numbered(self, first: str, last: str | None) -> Iterator[TaskGroup]:
        for number in (first, last or first):
            if int(number) not in self._by_number:
                raise _unknown(number)
        span = range(int(first), int(last or first) + 1)
        yield from (group for number, group in self._by_number.items() if number in span)


def _unknown(name: str) -> Exception:
    return cannot_judge(
        catalogue.PLAN_INVALID, f"A dependency names the group '{name}', and there is none.", "Correct it."
    )
