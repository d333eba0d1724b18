"""The commands that need the test tools."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from plugins.module_utils._base.errors import UserError

from . import program, sanity
from .workspace import CHECKOUT, ensure_venv, say


def test(arguments: Sequence[str]) -> int:
    """Run pytest. Unless the first argument is in tests/unit, run as root: the lab needs it for its namespaces."""
    if not (arguments and arguments[0].startswith("tests/unit")) and os.geteuid() != 0:
        return _again_as_root("test", arguments)
    return _run(_tools(), ["python", "-m", "pytest", "--numprocesses=2", "--maxschedchunk=1", *arguments])


def demo(arguments: Sequence[str]) -> int:
    if os.geteuid() != 0:
        return _again_as_root("demo", arguments)
    return _run(program.venv(), ["python", "-m", "tests.lab.demo", *arguments])


def bench(arguments: Sequence[str]) -> int:
    if os.geteuid() != 0:
        return _again_as_root("bench", arguments)
    return _run(_tools(), ["python", "-m", "tests.bench", *arguments])


def faults(arguments: Sequence[str]) -> int:
    return test(["tests/integration/test_faults.py", "-m", "", *arguments])


def fuzz(arguments: Sequence[str]) -> int:
    return test(["tests/unit", "-m", "hypothesis", "--hypothesis-profile=fuzz", *arguments])


def lint(arguments: Sequence[str]) -> int:
    tools = _tools()
    scripts = [
        ".ci/run",
        "plugins/_command/shell/bashrc",
        *(str(path.relative_to(CHECKOUT)) for path in sorted(CHECKOUT.glob("tests/**/*.sh"))),
    ]
    commands = (
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "--quiet", "."],
        ["mypy"],
        ["shellcheck", *scripts],
        ["ansible-lint", "--offline"],
    )
    return max([_run(tools, command) for command in commands])


def sanity_tests(arguments: Sequence[str]) -> int:
    """Run ansible-test sanity. A first argument such as --ansible-core=2.16 chooses another release of it."""
    option, _sign, series = "".join(arguments[:1]).partition("=")
    if option == "--ansible-core":
        return sanity.run(ensure_venv("ansible-core", [f"ansible-core=={series}.*"]), arguments[1:])
    return sanity.run(_tools(), arguments)


def generate(arguments: Sequence[str]) -> int:
    return _run(_tools(), ["python", "-m", "tools.generate", *arguments])


def check_catalog(arguments: Sequence[str]) -> int:
    """Run the catalog check. Stay in the caller's folder, so that relative paths in the arguments work."""
    python = program.venv() / "python"
    env = {**program.environment(), "PYTHONPATH": str(CHECKOUT)}
    return subprocess.run([python, "-m", "tools.check_catalog", *arguments], env=env).returncode


def _tools() -> Path:
    if sys.version_info < (3, 11):
        raise UserError("The test tools need Python 3.11 or later. Start this with one: python3.11 run test")
    return ensure_venv("test-tools", (CHECKOUT / "tests/pins/tools.txt").read_text().splitlines())


def _run(tools: Path, command: Sequence[str]) -> int:
    env = {**program.environment(), "PATH": f"{tools}:{os.environ['PATH']}"}
    env.pop("PYTHONUNBUFFERED", None)  # it slows every pipelined module
    return subprocess.run([tools / command[0], *command[1:]], cwd=CHECKOUT, env=env).returncode


def _again_as_root(command: str, arguments: Sequence[str]) -> int:
    if not shutil.which("sudo"):
        raise UserError(f"./run {command} makes namespaces and containers, which needs root. Run it as root.")
    say(f"./run {command} makes namespaces and containers, and installs podman if it is missing. That needs sudo.")
    return subprocess.run(["sudo", "-H", sys.executable, CHECKOUT / "run", command, *arguments]).returncode
