"""Builds a change from the texts of its files, and gives the findings that it draws."""

from thin_kernel.languages import layout
from thin_kernel.languages.shared.results import Result
from thin_kernel.profile.kinds import Kind
from thin_kernel.syntax.commits import Message
from thin_kernel.tdd.change import ChangedFile, Edit
from thin_kernel.tdd.evidence import Run
from thin_kernel.tdd.tampering.inspection import Inspection
from thin_kernel.tdd.tampering.rules import apply_rules

PATHS = {
    "py": ("tests/test_a.py", "a.py"),
    "js": ("test/a.test.ts", "a.ts"),
    "go": ("a_test.go", "a.go"),
    "rs": ("tests/a.rs", "src/lib.rs"),
    "java": ("src/test/java/ATest.java", "src/main/java/A.java"),
}
CASES = {
    "py": "def test_{name}():\n    {body}\n",
    "js": "test('test_{name}', (t) => {{\n    {body}\n}})\n",
    "go": "func Test_{name}(t *testing.T) {{\n    {body}\n}}\n",
    "rs": "#[test]\nfn test_{name}() {{\n    {body}\n}}\n",
    "java": "@Test void test_{name}() {{\n    {body}\n}}\n",
}


def case(language, body, name="a"):
    return CASES[language].format(name=name, body=body.replace("\n", "\n    "))


def file(language, *parts):
    return {"go": "package a\n%s\n", "java": "class A {\n%s\n}\n"}.get(language, "%s\n") % "\n".join(parts)


def edit(path, old, new):
    kind = Kind.TEST if layout.is_test(path) else Kind.SETTING if layout.is_setting(path) else Kind.IMPLEMENTATION
    made = Edit(ChangedFile(path, kind, None, None), *(None if text is None else text.encode() for text in (old, new)))
    assert all(side.readable for side in (made.old, made.new) if side)
    return made


def result(status, name="a", language="py", **more):
    prefix = "Test_" if language == "go" else "test_"
    return Result(id=name, path=PATHS[language][0], name=prefix + name, status=status, **more)


def run(*results):
    return Run(tree="", command="", exit_code=0, results=results)


def findings(files, message="fix: a", **runs):
    return apply_rules(Inspection([edit(path, *sides) for path, sides in files.items()], [Message(message)], **runs))


def ids(files, message="fix: a", **runs):
    return [finding.id.removeprefix("tamper-") for finding in findings(files, message, **runs)]


def after_editing(language, old, new, /, **runs):
    """The findings when the body of one test changes."""
    return ids({PATHS[language][0]: (file(language, case(language, old)), file(language, case(language, new)))}, **runs)
