"""The launcher and the toolchain action on machines other than the usual one."""

import hashlib
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pip
import pytest

from tests.support.tools import PROJECT, need
from tests.support.wheels import offline
from thin_kernel.cli import entry

PACKAGE = "Package: python3-pip-whl\nVersion: 1\nArchitecture: all\nMaintainer: Test\nDescription: pip\n"


def run(script, *args, cwd=None, **variables):
    env = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run([PROJECT / script, *args], cwd=cwd, env=env, capture_output=True, text=True)


@pytest.fixture
def without_pip(tmp_path):
    """The variables for a Python like Debian's, and for an apt whose only source is the folder `archive`."""
    if sys.platform != "linux" or not Path("/etc/debian_version").exists():
        pytest.skip("apt belongs to Debian and Ubuntu")
    venv.create(tmp_path / "python", symlinks=True)
    [packages] = tmp_path.glob("python/lib/*/site-packages")
    (packages / "no-ensurepip.pth").write_text("import sys; sys.modules['ensurepip'] = None\n")
    for folder in ("archive", "etc/apt.conf.d", "etc/preferences.d"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "archive/Packages").touch()
    (tmp_path / "etc/sources.list").write_text(f"deb [trusted=yes] file:{tmp_path}/archive ./\n")
    hook = f'APT::Update::Post-Invoke {{"touch {tmp_path}/system-changed";}};'
    (tmp_path / "apt.conf").write_text(f'Dir::Etc "{tmp_path}/etc";\n{hook}\n')
    python, configuration = tmp_path / "python/bin/python", tmp_path / "apt.conf"
    return {**offline(), "KERNEL_PYTHON": python, "APT_CONFIG": configuration, "KERNEL_CACHE": tmp_path / "a cache"}


def publish_pip(folder):
    """Packs the pip that the tests run with, as Debian would."""
    for name in ("DEBIAN", "usr/share/python-wheels"):
        (folder / "package" / name).mkdir(parents=True, mode=0o755)
    (folder / "package/DEBIAN/control").write_text(PACKAGE)
    source = Path(pip.__file__).parent
    with zipfile.ZipFile(folder / "package/usr/share/python-wheels/pip-1-py3-none-any.whl", "w") as wheel:
        for path in source.rglob("*"):
            if "__pycache__" not in path.parts:
                wheel.write(path, path.relative_to(source.parent))
    deb = folder / "archive/pip.deb"
    subprocess.run(["dpkg-deb", "-Znone", "--build", folder / "package", deb], check=True, capture_output=True)
    digest = hashlib.sha256(deb.read_bytes()).hexdigest()
    listing = f"{PACKAGE}Filename: ./pip.deb\nSize: {deb.stat().st_size}\nSHA256: {digest}\n"
    (folder / "archive/Packages").write_text(listing)


def test_a_python_with_no_pip_gets_one_from_apt_and_builds_the_locked_uv(tmp_path, without_pip):
    publish_pip(tmp_path)
    done = run("actions/toolchain/provide", "uv", RUNNER_TEMP=tmp_path, GITHUB_PATH=tmp_path / "path", **without_pip)
    assert done.returncode == 0, done.stderr
    uv = Path((tmp_path / "path").read_text().strip()) / "uv"
    version = subprocess.check_output([uv, "--version"], text=True).split()[1]
    assert f"uv=={version} " in (PROJECT / "requirements/installer.txt").read_text()
    assert not (tmp_path / "system-changed").exists()


def test_when_apt_has_no_pip_either_the_launcher_says_what_to_install(without_pip):
    done = run("scripts/kernel", "--version", **without_pip)
    assert (done.returncode, "python3-venv" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_the_launcher_refuses_a_windows_runner():
    done = run("scripts/kernel", "--version", RUNNER_OS="Windows")
    assert (done.returncode, done.stderr.startswith("kernel: Windows is not supported.")) == (2, True)


def test_an_installed_kernel_refuses_windows(monkeypatch, capsys):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        with pytest.raises(SystemExit, match="2"):
            entry.main()
    assert capsys.readouterr().err.startswith("kernel: Windows is not supported.")


def test_the_lock_check_names_the_platform_that_has_no_wheel(tmp_path):
    need("uv")
    hashes = ""
    for platform in ("manylinux2014_x86_64", "manylinux2014_aarch64", "macosx_11_0_arm64"):
        path = tmp_path / f"native-1-py3-none-{platform}.whl"
        with zipfile.ZipFile(path, "w") as wheel:
            wheel.writestr("native-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: native\nVersion: 1\n")
        hashes += f" --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    (tmp_path / "lock.txt").write_text(f"--no-index\n--find-links {tmp_path}\nnative==1{hashes}\n")
    done = run("scripts/check-locks", tmp_path / "lock.txt", UV_OFFLINE=1, UV_CACHE_DIR=tmp_path / "cache")
    named = {line.split()[-1] for line in done.stderr.splitlines() if "does not resolve to wheels" in line}
    assert (done.returncode, named) == (1, {"x86_64-apple-darwin."})


@pytest.mark.parametrize(("active", "exported"), [("stable-x86_64", "RUSTUP_TOOLCHAIN=1.80\n"), ("1.80-x86_64", "")])
def test_rust_is_selected_for_the_job_unless_the_projects_file_selects_it(tmp_path, active, exported):
    """The real rustup would download a toolchain."""
    (tmp_path / "rustup").write_text(f'#!/bin/sh\necho "$@" >> calls\necho {active}\n')
    (tmp_path / "rustup").chmod(0o755)
    (tmp_path / "env").touch()
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "RUNNER_TEMP": tmp_path, "GITHUB_ENV": tmp_path / "env"}
    assert run("actions/toolchain/provide", "rust", "1.80", cwd=tmp_path, **variables).returncode == 0
    assert (tmp_path / "calls").read_text().startswith("toolchain install --no-self-update -- 1.80\n")
    assert (tmp_path / "env").read_text() == exported
