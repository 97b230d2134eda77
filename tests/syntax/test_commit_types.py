import typing

import pytest

from thin_kernel.agents.tool_definitions import TOOLS
from thin_kernel.pulls.squash import squash_subject
from thin_kernel.syntax.commit_types import BRANCH_TYPES, COMMIT_TYPES
from thin_kernel.syntax.commits import Message


@pytest.mark.parametrize("type", COMMIT_TYPES)
def test_a_squash_keeps_every_type_that_a_release_knows(type):
    title = f"{type}: bump x"
    assert squash_subject(title, "feat/bump-x", [Message(title)]) == title


def test_agents_tools_offer_the_types_that_name_branches():
    (offered,) = [tool.__annotations__["type"] for tool in TOOLS if "type" in tool.__annotations__]
    choices, _ = typing.get_args(offered)
    assert typing.get_args(choices) == BRANCH_TYPES
