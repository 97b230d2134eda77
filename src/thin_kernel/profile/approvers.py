"""`approvers` and `trusted bots`, as people type them."""

import re

from thin_kernel.profile import values

CODEOWNERS = "CODEOWNERS"
EVERY_PATH = "**"
_OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?")
_LOGIN = re.compile(r"[A-Za-z0-9][\w-]*")
_ASSIGNS = re.compile(r"\s*(?:=|->|\u2192|:)\s*")
_EXAMPLE = "write each as glob=@person @org/team, or CODEOWNERS"


def read_approvers(typed: str) -> tuple[str, ...]:
    """Read a list of `glob=owner owner`. Owners with no glob before them are for every path."""
    rules: list[tuple[list[str], list[str]]] = []
    for item in values.items(_ASSIGNS.sub("= ", re.sub(r"`\s*(?=[=:])", "", typed).replace("`", ","))):
        for word in item.split():
            if word.lower() in ("none", "and", "or", "=", "."):
                continue
            if _is_an_owner(word):
                rules = rules or [([EVERY_PATH], [])]
                rules[-1][1].append(CODEOWNERS if word.upper() == CODEOWNERS else f"@{word.removeprefix('@')}")
            elif rules and not rules[-1][1]:
                rules[-1][0].extend(values.globs(word.removesuffix("=")))
            else:
                rules.append(([*values.globs(word.removesuffix("="))], []))
    if not all(owners for _, owners in rules):
        raise ValueError(_EXAMPLE)
    return tuple(f"{glob}={' '.join(owners)}" for globs, owners in rules for glob in globs)


def read_bots(typed: str) -> tuple[str, ...]:
    """Read a list of GitHub Apps' logins, with or without `[bot]`."""
    names = [values.choice(item).removeprefix("@").removeprefix("app/") for item in values.items(typed)]
    if not all(_LOGIN.fullmatch(name.removesuffix("[bot]")) for name in names):
        raise ValueError("write the bots' logins, such as dependabot[bot]")
    return tuple(f"{name.removesuffix('[bot]')}[bot]" for name in names if name != "none")


def _is_an_owner(word: str) -> bool:
    """A bare word is a login. A glob has a slash, a dot or a wildcard, or else an equals sign follows it."""
    return bool(_OWNER.fullmatch(word) or _LOGIN.fullmatch(word))
