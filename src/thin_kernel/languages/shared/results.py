"""What a runner reports of one test, or of a file that did not load. Evidence stores these values."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Status = Literal["passed", "skipped", "failed"]
TestIds = dict[str, list[str]]  # by the path that their runner reports
Cause = Literal[
    "assertion",
    "exception",
    "name",  # a file did not load: it asks for a name or a signature that is not there
    "module",  # a module was not found: the project's own, or a third party's
    "compile",  # a compiler refused it, for any reason but its syntax or a dependency
    "syntax",
    "timeout",  # it did not end: its runner or the kernel stopped it
    "network",
]
Fate = Literal[
    "killed",
    "crashed",  # a test failed, but by no assertion, where one was wanted
    "survived",
    "void",  # the mutant did not compile, it met no value that it can alter, or its tests fail without it
]


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Result(Value):
    """This is one test as its runner reported it.

    `id` is opaque, and the same in every tree. `path` is the test's file; or its folder, where the runner knows
    no more; or empty. `name` is its name in the source, without suites or parameters.
    """

    id: str
    path: str = ""
    name: str = ""
    status: Status
    cause: Cause | None = None
    message: str = ""
    was_retried: bool = False  # it failed, and then passed when its runner tried it again


class LoadError(Value):
    """A file did not load, or none of a folder's tests did. The root folder is an empty path."""

    path: str
    cause: Cause
    message: str

    def covers(self, path: str) -> bool:
        return within(path, self.path)


def within(path: str, scope: str) -> bool:
    return not scope or path == scope or path.startswith(f"{scope}/")
