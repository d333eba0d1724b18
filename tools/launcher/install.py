"""The launcher's first downloads, through the proxy, the CA and the mirrors that setup will use."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from plugins.module_utils._base import networking, reach
from plugins.module_utils._base.errors import UserError, redact
from plugins.module_utils._base.host import Host
from plugins.module_utils._base.reach_program import ask_all
from plugins.module_utils._catalog.locations import MIRROR_PRESETS
from plugins.module_utils._observe import clients
from plugins.module_utils._observe.detect.apt import PUBLIC_SOURCE, source_files

_SETTINGS = (
    "Check the network. With -e, this download takes rocm_mirror_preset=tuna (in China), rocm_proxy, rocm_ca_file "
    "and rocm_mirror_pip. It also takes the variables https_proxy, PIP_CERT and PIP_INDEX_URL."
)


def pip_install(python: Path, requirements: Sequence[str], settings: Mapping[str, Any]) -> None:
    if (preset := MIRROR_PRESETS.get(str(settings.get("rocm_mirror_preset", "none")))) is None:
        raise UserError(f"rocm_mirror_preset must be one of {', '.join(MIRROR_PRESETS)}.")
    index = settings.get("rocm_mirror_pip") or preset.pip
    with tempfile.TemporaryDirectory() as scratch, _network(settings):
        pip = pip_wheel(Path(scratch), settings.get("rocm_mirror_apt") or preset.apt) / "pip"
        command = [str(python), str(pip), "install", "--disable-pip-version-check", "--no-user", "--retries=2"]
        done = _run([*command, *([f"--index-url={index}"] if index else []), *requirements])
        if done.returncode:
            question = clients.pip(
                Host(environ={**os.environ, "PYTHONPATH": str(pip.parent)}), index, str(python), "pip"
            )
            raise _failure(f"pip could not install {requirements[0]}.", question, done.stderr)


def pip_wheel(scratch: Path, mirror: str | None = None) -> Path:
    """Return the path of a wheel to run pip from. If Python has none, fetch one with apt, without root."""
    bundled = Path(os.__file__).parent / "ensurepip" / "_bundled"
    # RHEL has a folder for each of its Pythons.
    for folder in (
        bundled,
        Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or bundled),
        Path("/usr/share/python-wheels"),
    ):
        if wheels := sorted(folder.glob("pip-*.whl")):
            return wheels[-1]
    if not shutil.which("apt-get"):
        raise UserError(
            f"This Python has no pip. Install the package python3.{sys.version_info.minor}-pip or python3-pip."
        )
    (scratch / "lists" / "partial").mkdir(parents=True)
    options = [f"Dir::State::Lists={scratch}/lists", f"Dir::Cache={scratch}", "Acquire::Languages=none"]
    if mirror:
        options += ["Dir::Etc::SourceList=-", f"Dir::Etc::SourceParts={_mirrored_sources(scratch, mirror)}"]
    apt = ["apt-get", "-qq", *(f"--option={option}" for option in options)]
    update = _run([*apt, "update"])  # one dead source fails it, though the rest is usable
    if (done := _run([*apt, "download", "python3-pip-whl"], cwd=scratch)).returncode:
        problem = "apt could not fetch pip, which sudo apt install python3-venv also brings."
        raise _failure(problem, clients.apt(Host(), mirror), update.stderr + done.stderr)
    if (done := _run(["dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "pip"])).returncode:
        raise UserError(f"pip could not be unpacked. Run the command again.\n{done.stderr}")
    return next((scratch / "pip").rglob("pip-*.whl"))


def _mirrored_sources(scratch: Path, mirror: str) -> Path:
    (folder := scratch / "sources").mkdir()
    for number, path in enumerate(map(Path, source_files(Host()))):
        text = re.sub(PUBLIC_SOURCE, lambda found: found["start"] + mirror.rstrip("/"), Host().read(str(path)))
        (folder / f"{number}{path.suffix}").write_text(text, "utf-8")
    return folder


@contextlib.contextmanager
def _network(settings: Mapping[str, Any]) -> Iterator[None]:
    """Set the proxy and CA variables inside the with block. Then restore the user's own, for Ansible."""
    name, before = str(settings.get("rocm_ca_file") or ""), dict(os.environ)
    try:
        certificates = Path(name).expanduser().read_text("utf-8-sig", "replace") if name else ""
    except OSError as error:
        raise UserError(f"rocm_ca_file cannot be read: {error}") from None
    exceptions = re.findall(r"[^\s,\[\]'\"]+", str(settings.get("rocm_no_proxy") or ""))
    try:
        with networking.applied(
            {"proxy": settings.get("rocm_proxy"), "no_proxy": exceptions, "ca_certificate": certificates}
        ):
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _failure(problem: str, question: Mapping[str, Any] | None, output: str) -> UserError:
    if question and (answer := ask_all([question])[0])["cause"]:
        found = reach.finding(answer, "Ansible, which runs the set-up", _SETTINGS, Host())
        return UserError("\n".join([f"{problem} {found['summary']}", found["evidence"], found["remedy"]]))
    return UserError(redact("\n".join([f"{problem} {_SETTINGS}", *output.splitlines()[-8:]])))


def _run(command: Sequence[str | Path], cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
