"""JUnit XML, in the many shapes that runners give it. Only the cases count: the totals may lie."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree import ElementTree

from thin_kernel.git.trees import Tree
from thin_kernel.languages import layout
from thin_kernel.languages.shared.causes import blame
from thin_kernel.languages.shared.results import Cause, Result
from thin_kernel.languages.shared.runner import BadReport, Session, check_test_count

_THROWN = re.compile(r"\s*(?!\S*Assert)[\w.]+(?:Error|Exception)\b")
_NOT_RUN = ("skipped", "notrun", "disabled", "ignored")
_PARAMETERS = re.compile(r"(?<=\w)(?:[({].*[)}])?(?:\[.*\])?\Z")
# XML forbids control characters, even as references, but runners copy a message's colour codes into it.
_NOT_XML = re.compile(
    rb"(?:\x1b|&#x0*1[bB];|&#0*27;)\[[\d;]*m|[\x01-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#(?:x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F])|0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_LONGEST_NAME = 500
MAX_NESTED_SUITES = 100


def read_junit(data: bytes, session: Session) -> Iterator[Result]:
    try:
        root = ElementTree.fromstring(_NOT_XML.sub(b"", data))
    except ElementTree.ParseError as error:
        raise BadReport(f"its XML is not well formed ({error})") from None
    except (LookupError, ValueError) as error:
        raise BadReport(f"its XML declares an encoding that cannot be read, so write it as UTF-8 ({error})") from None
    check_test_count(sum(1 for element in root.iter() if _tag(element) == "testcase"))
    pending: list[tuple[ElementTree.Element, tuple[str, ...], str]] = [(root, (), "")]
    while pending:
        element, suites, file = pending.pop()
        file = element.get("file") or file
        if _tag(element) == "testcase":
            yield _result(element, suites, file, session)
        else:
            # The outermost suite is often named for the time or the machine, so only nested ones join the id.
            inner = (*suites, element.get("name", "")) if _tag(element) == "testsuite" else suites
            if len(inner) > MAX_NESTED_SUITES:
                raise BadReport(f"its suites are nested deeper than the limit of {MAX_NESTED_SUITES}")
            pending += [(child, inner, file) for child in reversed(element)]


def _result(case: ElementTree.Element, suites: tuple[str, ...], file: str, session: Session) -> Result:
    name, owner = case.get("name", ""), case.get("classname", "")
    known = _files_by_class(session.tree)
    path = session.relative(file or owner)
    if path not in session.tree:
        path = known.get(owner.partition("$")[0]) or known.get(owner.rpartition(".")[0], "")
    parts = [session.relative(file) if file else "", *(suites[1:] if owner else suites), owner, name]
    result = Result(
        id=" > ".join(dict.fromkeys(filter(None, parts))),
        path=path,
        name=_without_parameters(name),
        status="passed",
    )
    if (fault := next((child for child in case if _tag(child) in ("failure", "error")), None)) is not None:
        said = fault.get("message") or (fault.text or "").strip()
        message = ": ".join(filter(None, (fault.get("type"), said)))
        cause: Cause = "exception" if _tag(fault) == "error" or _THROWN.match(message) else "assertion"
        if "AssertionFailed" in message or "ComparisonFailure" in message:
            cause = "assertion"
        return result.model_copy(update={"status": "failed", "cause": blame(cause, message), "message": message})
    skipped = any(_tag(child) == "skipped" for child in case) or case.get("status") in _NOT_RUN
    was_retried = any(_tag(child) in ("flakyFailure", "flakyError") for child in case)
    return result.model_copy(update={"status": "skipped"} if skipped else {"was_retried": was_retried})


def _without_parameters(name: str) -> str:
    """Drop a test's parameters. A long name first loses its middle, since thousands of brackets are slow to search."""
    return _PARAMETERS.sub("", name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + name[-1])


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


@lru_cache(maxsize=2)
def _files_by_class(tree: Tree) -> dict[str, str]:
    """Index each test file under every dotted name that its path ends in."""
    files = {}
    for path in filter(layout.is_test, tree.entries):
        words = path.rpartition(".")[0].split("/")
        files.update({".".join(words[start:]): path for start in range(len(words))})
    return files
