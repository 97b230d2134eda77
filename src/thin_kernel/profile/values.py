"""How people type a Profile's values. Each reader raises ValueError with what it expected."""

import posixpath
import re

from thin_kernel.profile.globs import path_matcher
from thin_kernel.syntax.shell import simple_commands

_CODE = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_REMARK = re.compile(r"\s*(?:$|[.;,]\s*$|\(|#|[-\u2013\u2014]+\s)")
_SWITCHES = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
_DURATION = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)\s*([smh]|(?:sec|second|min|minute|hour)s?)?")
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_MOST_SECONDS = 24 * 3600
_SIZE = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)\s*(?:([mgt])(?:i?b?|(?:ega|iga|era)bytes?))?")
_MEGABYTES = {"m": 1, "g": 2**10, "t": 2**20}
_LEAST_MEGABYTES = 32


def text(typed: str) -> str:
    """Read a value without its backticks, and without a remark after them."""
    if not typed.startswith("`"):
        return typed
    span = _CODE.match(typed)
    if not span:
        raise ValueError("its backtick is never closed")
    if not _REMARK.match(typed, span.end()):
        raise ValueError("put the whole value inside one pair of backticks")
    return span[2].strip()


def word(typed: str) -> str:
    return text(typed).strip("*_\"'\u201c\u201d\u2018\u2019. ")


def choice(typed: str) -> str:
    return word(typed).lower()


def command(typed: str) -> str | None:
    value = text(typed)
    if choice(value) in ("none", "n/a"):
        return None
    try:
        commands = simple_commands(value)
    except ValueError:
        raise ValueError("a quote is never closed") from None
    if not commands:
        raise ValueError("it holds no command")
    # A command wrapped whole in quotes, as in YAML, would be the name of one program.
    return commands[0][0] if re.fullmatch(r"\"[^\"]*\"|'[^']*'", value) else value


def switch(typed: str) -> bool:
    if choice(typed) not in _SWITCHES:
        raise ValueError("write on or off")
    return _SWITCHES[choice(typed)]


def count(typed: str) -> int:
    if not word(typed).isdecimal():
        raise ValueError("write a whole number")
    return int(word(typed))


def seconds(typed: str) -> float:
    found = _DURATION.fullmatch(choice(typed))
    amount = float(found[1].replace(",", "")) * _SECONDS[(found[2] or "s")[0]] if found else 0.0
    if not 0 < amount <= _MOST_SECONDS:
        raise ValueError(f"write a number of seconds, up to {_MOST_SECONDS}")
    return int(amount) if amount.is_integer() else amount


def megabytes(typed: str) -> int:
    """Read a size such as `4 GB` or `512MiB`. A number with no unit counts megabytes."""
    found = _SIZE.fullmatch(choice(typed))
    amount = float(found[1].replace(",", "")) * _MEGABYTES[found[2] or "m"] if found else 0.0
    if not _LEAST_MEGABYTES <= amount < 2**40:
        raise ValueError(f"write a size of at least {_LEAST_MEGABYTES} MB, such as 4 GB")
    return round(amount)


def items(typed: str) -> tuple[str, ...]:
    """Read a list, split on commas and semicolons outside braces, and between backticked items."""
    without_remarks = re.sub(r"(?<=`)\s+(?:\([^()]*\)|[#\u2013\u2014-]\s.*)|(?<=`)\.$", "", typed)
    separated = _CODE.sub(r",\2,", re.sub(r"(?<=`),?\s+(?:and|or)\s+(?=`)", ",", without_remarks))
    if "`" in separated:
        raise ValueError("a backtick is never closed")
    if re.fullmatch(r"[,\s]*\[(?:\s*[\"'].*|[^][]*[/*,][^][]*|\s*)\][,\s]*", separated):
        separated = separated.strip(", ")[1:-1]
    found, depth = [""], 0
    for character in separated:
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        if character in ",;\n" and depth == 0:
            found.append("")
        else:
            found[-1] += character
    if depth:
        raise ValueError("a brace is never closed")
    return tuple(item for raw in found if (item := raw.strip(" \t\"'\u201c\u201d\u2018\u2019")))


def globs(typed: str) -> tuple[str, ...]:
    patterns = tuple(re.sub(r"\{.*\}", lambda group: re.sub(r",\s+", ",", group[0]), item) for item in items(typed))
    if [pattern.lower() for pattern in patterns] == ["none"]:
        return ()
    for pattern in patterns:
        if re.search(r"\*\s+\S|\\(?![][{}?!])", pattern):
            raise ValueError("put commas between globs, and forward slashes between folders")
        if re.search(r"\A!?\^|\$\Z|(?:\A!?|/)\.\.(?:/|\Z)", pattern):
            raise ValueError(f"{pattern} can match no path: write a glob from the root, such as src/**/*.py")
    try:
        path_matcher(patterns)
    except Exception as error:  # wcmatch has no public base class for its errors
        raise ValueError(str(error)) from None
    return patterns


def tag_format(typed: str) -> str:
    if word(typed).count("{version}") != 1:
        raise ValueError("it must hold {version} once")
    if not re.fullmatch(
        r"(?![-./])(?!.*(?:\.\.|//))[\w./@+-]+(?<![./])", re.sub("{version}|{package}", "0", word(typed))
    ):
        raise ValueError("git would not take it for a tag's name")
    return word(typed)


def version_files(typed: str) -> tuple[str, ...]:
    """Read a list of version files, each written as `path` or `path $.key.path`."""
    from thin_kernel.syntax.data import parse_key

    entries: list[str] = []
    for item in items(typed):
        path, dollar, key = re.sub(r"[\s:#=(]*(\$[.[].*?)\)?\Z", r" \1", item).partition(" $")
        if dollar:
            parse_key(f"${key}")
        if not path and entries and " $" not in entries[-1]:
            path = entries.pop()  # the key had backticks of its own
        if not path or path.startswith(("../", "/")):
            raise ValueError("write a path from the root of the repository")
        entries.append(posixpath.normpath(path.replace("\\", "/")) + dollar + key)
    return ("none",) if [choice(entry) for entry in entries] == ["none"] else tuple(entries)


def tiers(typed: str) -> tuple[str, ...]:
    """Read a list of model tiers, each written as `tier=model`."""
    joined = re.sub(r"`?[ \t]*(?:=|->|\u2192|:(?=[ `]))[ \t]*`?", "=", typed).replace("`", ",")
    pairs = [
        re.fullmatch(r"([\w-]+)[=:](\S+)", item) for item in items(joined) if item.lower() not in ("none", "and", ".")
    ]
    if not all(pairs):
        raise ValueError("write each as tier=model, such as cheap=haiku")
    return tuple(f"{pair[1].lower()}={pair[2]}" for pair in pairs if pair)


def login(typed: str) -> str | None:
    name = word(typed).removeprefix("@")
    if name.lower() in ("none", "off", "no", "false"):
        return None
    if name.lower() in _SWITCHES or not re.fullmatch(r"[A-Za-z0-9][\w-]*", name):
        raise ValueError("write one GitHub login")
    return name
