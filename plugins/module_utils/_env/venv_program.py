"""The command rocm-venv: a user's own small environment on top of this one.

It stands alone, since the environment's Python runs it. Its first argument is the path that stays across upgrades, and
all that it writes goes through that path.
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import argparse
import contextlib
import hashlib
import os
import re
import shlex
import sys
import venv
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

_MARK = "gfxlab-rocm-base"  # see startup_venv.py
_HEADER = "#!/bin/sh\n# Written by rocm-venv.\n"
_SITES = [f"lib/python3.{minor}/site-packages" for minor in range(10, sys.version_info.minor + 8)]
_SITE = "lib/python{}.{}/site-packages".format(*sys.version_info)


class Builder(venv.EnvBuilder):
    def __init__(self, base: Path) -> None:
        # Those of a venv would be the system's.
        super().__init__(system_site_packages=(base / "conda-meta").is_dir(), symlinks=True)
        self.base = base

    def create_configuration(self, context: SimpleNamespace) -> None:
        context.executable = str(self.base / "bin/python")
        if (self.base / "conda-meta").is_dir():
            context.python_dir = str(self.base / "bin")
        context.env_exe = os.path.join(context.bin_path, "python")
        super().create_configuration(context)
        with open(context.cfg_path, "a", encoding="utf-8") as stream:
            stream.write(f"{_MARK} = {self.base}\n")

    def post_setup(self, context: SimpleNamespace) -> None:
        folder, programs = Path(context.env_dir), os.fspath(self.base / "bin")
        on_path = f"os.environ['PATH'] += (':' + {programs!a}) * ({programs!a} not in os.environ['PATH'].split(':'))"
        # After a change of Python, a venv underneath is found only through a hook that waits in that Python's folder.
        for site in [_SITE] if self.system_site_packages else {_SITE, *_SITES}:
            hook = f"import os, site; site.addsitedir({os.fspath(self.base / site)!a}); "
            hook += f"os.environ.setdefault('PATH', os.defpath); {on_path}\n"
            (folder / site).mkdir(parents=True, exist_ok=True)
            (folder / site / "_gfxlab_rocm_base.pth").write_text(hook, "ascii")
        python = shlex.quote(context.env_exe)
        calls = {each.name: f"exec {python} {shlex.quote(str(each))}" for each in _scripts(self.base / "bin")}
        calls["rocm-check"] = f"_GFXLAB_ROCM_PYTHON={python} exec {shlex.quote(f'{programs}/rocm-check')}"
        for name, call in calls.items():
            if not os.path.lexists(path := folder / "bin" / name):  # one that is there may be the user's
                path.write_text(f'{_HEADER}{call} "$@"\n', "utf-8")
                path.chmod((folder / "bin").stat().st_mode & 0o777)


def _scripts(folder: Path) -> list[Path]:
    """Return the Python scripts in a folder, such as pip. They need a wrapper to see the user's packages."""

    def is_script(path: Path) -> bool:
        with path.open("rb") as stream:
            return bool(re.match(rb"#!(/bin/sh\n'''exec' )?[^\n]*python", stream.read(1024)))

    return [path for path in folder.iterdir() if path.is_file() and os.access(path, os.R_OK) and is_script(path)]


def _refusal(folder: Path, base: Path) -> str | None:
    if sign := re.search(r'["$`\\:\n]', str(folder)):
        return f"A venv does not work in a path with {sign[0]!r} in it. Choose another folder."
    if base.resolve() in (folder.resolve(), *folder.resolve().parents):
        return f"{folder} lies in {base}, which an upgrade replaces. Choose a folder in your home."
    config = folder / "pyvenv.cfg"
    is_ours = config.is_file() and f"{_MARK} = {base}" in config.read_text("utf-8", "replace").splitlines()
    if folder.exists() and not is_ours and (not folder.is_dir() or any(folder.iterdir())):
        return f"{folder} holds other files, so it was not changed. Choose a new or empty folder."
    return None


def _left_behind(folder: Path) -> list[str]:
    """Return the packages that the user installed under another Python version, and that this one lacks."""

    def names(sites: list[Path]) -> set[str]:
        found = metadata.distributions(path=list(map(str, sites)))
        return {each.metadata["Name"] for each in found if each.read_text("REQUESTED") is not None}

    return sorted(names(list(folder.glob("lib/python3*/site-packages"))) - names([folder / _SITE]))


def _note(folder: Path) -> None:
    """Leave a link in the user's home to a venv outside it, so that the administrator's audit finds that too."""
    if Path.home() not in folder.parents:
        with contextlib.suppress(OSError):
            (notes := Path.home() / ".local/state/gfxlab-rocm/venvs").mkdir(parents=True, exist_ok=True)
            (notes / hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]).symlink_to(folder)


def main(base: Path, arguments: list[str]) -> str | None:
    description = f"Make an environment of your own on top of {base}. It uses that PyTorch, and follows its upgrades."
    parser = argparse.ArgumentParser("rocm-venv", description=description.replace("%", "%%"))
    parser.add_argument("folder", help="a new or empty folder; or one that this command has made, to renew it")
    folder = Path(os.path.abspath(parser.parse_args(arguments).folder))
    try:
        if refusal := _refusal(folder, base):
            return refusal
        Builder(base).create(folder)
    except OSError as error:
        return f"{folder} could not be made: {error}. Choose a folder that you may write to."
    _note(folder)
    print(f"{folder} uses the packages of {base}. Add your own with pip.")
    print(f"Activate     source {shlex.quote(f'{folder}/bin/activate')}")
    if (base / _SITE / "ipykernel").is_dir():
        print(f"Jupyter      python -m ipykernel install --user --name {shlex.quote(folder.name)}")
    if names := _left_behind(folder):
        print(f"Python has changed. Install your packages again: pip install {' '.join(names)}")
    return None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
