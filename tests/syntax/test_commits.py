import pytest

from thin_kernel.syntax.commits import Message

BREAK = "BREAKING CHANGE: it is gone"


@pytest.mark.parametrize(
    ("subject", "type", "breaking"),
    [
        ("\u2728 feat(fees): add caps", "feat", False),
        ("\u267b\ufe0frefactor!: split", "refactor", True),
        (":bug: :fire: fix: round down", "fix", False),
        (":bug: Cart: round down", None, False),
        ("\u4fee\u590d fix: round down", None, False),
    ],
)
def test_a_header_may_follow_an_emoji(subject, type, breaking):
    assert (Message(subject).type, Message(subject).breaking) == (type, breaking)


@pytest.mark.parametrize(
    ("body", "breaking"),
    [
        (f"<details>\n<details>\nx\n</details>\n{BREAK}\n</details>", False),
        (f"<blockquote>\r\n{BREAK}\r\n</blockquote>", False),
        (f"<details>\n\n{BREAK}\n\n(truncated)", False),
        (f"### Release Notes\n\n{BREAK}\n\n---\n\nMade by a bot.", False),
        (f"<details>\nx\n</details>\n\n{BREAK}", True),
        (f"<details>\n\n(truncated)\n\n{BREAK}", True),
        (f"It renders <details> now.\n\n{BREAK}\n\nAnd </details> too.", True),
    ],
)
def test_only_the_projects_own_footer_is_breaking(body, breaking):
    assert Message(f"chore(deps): update pad\n\n{body}").breaking is breaking


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("fix: a\n\n* fix: b\n\n* \U0001f4a5 feat(x)!: c", "\U0001f4a5 feat(x)!: c"),
        ("Squashed commit of the following:\n\ncommit 1234567\n\n    feat!: c", "feat!: c"),
        ("fix!: a\n\n* feat!: c", None),
        ("fix: a\n\n* Note!: c\n\n    feat!: an example", None),
        ("deps: a\n\n<details>\n\n* feat!: c\n</details>", None),
    ],
)
def test_a_squash_may_list_a_break_that_its_subject_lacks(text, listed):
    assert Message(text).disputed_break == listed
