"""The advice for an installation that lacks something is followed here, and must work."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from tests.support.repo import SOURCE, kernel
from tests.support.tools import PROJECT, need
from thin_kernel.agents import installing

ASK = "from thin_kernel.agents.installing import *; print(has_mcp(), mcp_install_command())"


def wheel(folder, version):
    """Write a package called mcp that holds nothing."""
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: mcp\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / f"mcp-{version}-py3-none-any.whl", "w") as archive:
        for name, text in about.items():
            archive.writestr(f"mcp-{version}.dist-info/{name}", text)


def test_mcp_is_installed_into_an_environment_that_has_no_pip(tmp_path):
    def asked():
        return subprocess.check_output([tmp_path / "my env/bin/python", "-c", ASK], cwd=SOURCE, env=env, text=True)

    need("uv")
    wheel(tmp_path, "2.0")
    (tmp_path / "uv.toml").write_text(f'no-index = true\nno-cache = true\nfind-links = ["{tmp_path}"]\n')
    env = os.environ | {"UV_CONFIG_FILE": str(tmp_path / "uv.toml"), "UV_OFFLINE": "1"}
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "my env"], check=True)
    had_it, command = asked().split(" ", 1)
    subprocess.run(command, shell=True, env=env, check=True)
    assert (had_it, asked().split()[0]) == ("False", "True")


def test_a_release_of_mcp_that_is_too_old_is_noted_with_the_interpreters_own_pip(repo, monkeypatch):
    monkeypatch.setattr(installing.metadata, "version", lambda _: "1.9.0")
    [wanted] = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["mcp"]
    remedies = [finding["next"] for finding in kernel("setup", repo, "--agent", "claude")["findings"]]
    assert f"Run `{shlex.join([sys.executable, '-m', 'pip', 'install', wanted])}`." in remedies


@pytest.mark.parametrize("is_on_path", [True, False])
def test_a_kernel_that_is_not_on_path_is_linked_there(repo, tmp_path, monkeypatch, is_on_path):
    tools, programs, path = tmp_path / "only-git", tmp_path / "my home/.local/bin", os.environ["PATH"]
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.setenv("PATH", f"{tools}:{programs}" if is_on_path else str(tools))
    remedy = kernel("setup", repo, "--agent", "claude").finding("host-not-ready")["next"]
    subprocess.run(re.findall("`(.*)`", remedy)[0], shell=True, env=os.environ | {"PATH": path}, check=True)
    assert (programs / "kernel").samefile(PROJECT / "scripts/kernel")
    assert ("to PATH" in remedy) != is_on_path


def test_nothing_advises_installing_the_kernel_from_a_registry():
    by_name = r"(?:\b(?:install|add|pipx run)|uvx)(?: -\S+)* ['\"]?thin[-_]kernel\b|thin[-_]kernel\[\w"
    paths = [path for pattern in ("src/**/*.py", "src/**/*.md", "docs/*.md", "*.md") for path in PROJECT.glob(pattern)]
    assert [path.name for path in paths if re.search(by_name, path.read_text())] == []
