"""Dependabot sees every pinned dependency, and no copy of an action's pin stays behind when it moves one."""

import re
from collections import defaultdict

import yaml

from tests.support.tools import PROJECT

PLACES = ("*.md", "action.yml", ".github/**/*", "actions/**/*", "docs/*", "examples/*", "scripts/**/*", "src/**/*")
PIN = re.compile(r"([\w-]+/[\w/-]+)@([0-9a-f]{40} # v[\d.]+)")


def watched(ecosystem):
    updates = yaml.safe_load((PROJECT / ".github/dependabot.yml").read_text())["updates"]
    [patterns] = [each["directories"] for each in updates if each["package-ecosystem"] == ecosystem]
    return {folder for each in patterns for folder in (PROJECT.glob(each[1:]) if each[1:] else [PROJECT])}


def test_each_action_has_one_pin_everywhere():
    files = defaultdict(lambda: defaultdict(list))
    for path in (path for place in PLACES for path in PROJECT.glob(place) if path.is_file() and path.suffix != ".pyc"):
        for action, pin in PIN.findall(path.read_text(encoding="utf-8")):
            files[action][pin].append(str(path.relative_to(PROJECT)))
    assert "actions/checkout" in files
    assert {action: dict(pins) for action, pins in files.items() if len(pins) > 1} == {}


def test_dependabot_watches_each_action_and_each_lock():
    def folders(*patterns):
        return {path.parent for pattern in patterns for path in PROJECT.glob(pattern)}

    assert watched("github-actions") == folders("action.yml", "actions/*/action.yml")
    assert watched("npm") == folders(".ci/*/package-lock.json", "requirements/*/package-lock.json")
    assert watched("pip") == folders("requirements/*.txt")
