"""Prepare a uv project, so that plain uv sync and uv run give it a ROCm build."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
import shlex
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import fileio
from .._base.errors import UserError, redact
from .._base.findings import listed
from .._base.owned import rule
from .._catalog.catalog import load
from .._env.fit import Fit
from .._formats.requirements import platform_of
from .._formats.toml import Document
from . import project_wheel
from .pyproject import Merge

SIZE_LIMIT = 256 * 2**10
_WHEEL_FOLDER = ".rocm"
_WHOLE_WORDS: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}


@dataclass(frozen=True)
class Project:
    folder: Path
    requirements: Sequence[str]
    index_url: str
    pythons: Sequence[str]
    constraints: Sequence[str]
    variables: Mapping[str, str | None]
    link_bridge: bool
    adapt: bool
    catalog_extra: Mapping[str, Any]

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        path = self.folder / "pyproject.toml"
        self._check_place(path)
        name, content = project_wheel.build(self.variables, link_bridge=self.link_bridge)
        wheel, document = self.folder / _WHEEL_FOLDER / name, _document(path)
        old, merge = document.text, Merge(document, self._fit(), self.adapt, self._other_indexes())
        try:
            self._check_python(merge.run(self.pythons, f"{_WHEEL_FOLDER}/{name}"))
        except UserError as error:
            raise UserError(f"{path} was not changed. {error}") from None

        new, has_wheel = document.text, wheel.is_file() and wheel.read_bytes() == content
        stale = [each for each in wheel.parent.glob(project_wheel.PATTERN) if each != wheel]
        stale = [each for each in stale if rule.holds(each, project_wheel.is_ours)]
        result: dict[str, Any] = {"changed": new != old or not has_wheel or bool(stale)}
        if not (check_mode or has_wheel):  # first, so that an interrupted run leaves a project that works
            wheel.parent.mkdir(exist_ok=True)
            rule.make_room(wheel, self.folder)
            fileio.replace(wheel, content)
        if new != old and not check_mode:
            result["backup_file"] = str(fileio.back_up(path))
            fileio.replace(path, new.encode())
        for each in () if check_mode else stale:
            rule.remove(each, project_wheel.is_ours)
        notes = [textwrap.fill(note, 100, subsequent_indent="  ", **_WHOLE_WORDS) for note in merge.notes]
        lines = [*_changes(path, old, new), *notes, *self._ending(result, check_mode=check_mode)]
        return {**result, "diff": fileio.diff(path, old, new), "lines": lines}

    def undo(self, *, check_mode: bool) -> dict[str, Any]:
        """Put back the backup from which these options lead to today's pyproject.toml, and delete our wheel."""
        path = self.folder / "pyproject.toml"
        old = new = _text(path) if path.is_file() else ""
        if project_wheel.NAME in old:
            earlier = map(_document, sorted(self.folder.glob(f"{path.name}.*.bak"), reverse=True))
            found = (each.text for each in earlier if project_wheel.NAME not in each.text)
            if not (new := next((text for text in found if self._merged(text) == old), "")):
                raise UserError(
                    f"{path} stays: it was edited since, its backup is gone, or the options are not the same.",
                    "Give the options that changed it, or change it by hand.",
                )
        wheels = (self.folder / _WHEEL_FOLDER).glob(project_wheel.PATTERN)
        ours = [each for each in wheels if rule.holds(each, project_wheel.is_ours)]
        if not check_mode:
            if new != old:
                fileio.replace(path, new.encode())
            for each in ours:
                rule.remove(each, project_wheel.is_ours)
            rule.remove_if_empty([self.folder / _WHEEL_FOLDER] if ours else [])
        lines = _changes(path, old, new)
        return {"changed": new != old or bool(ours), "diff": fileio.diff(path, old, new), "lines": lines}

    def _merged(self, text: str) -> str:
        name, document = project_wheel.build(self.variables, link_bridge=self.link_bridge)[0], Document(text)
        with contextlib.suppress(UserError):
            Merge(document, self._fit(), self.adapt, self._other_indexes()).run(self.pythons, f"{_WHEEL_FOLDER}/{name}")
        return document.text

    def _other_indexes(self) -> list[str]:
        """Return the indexes that uv asks before the default one, from its variables and its own files."""
        own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        urls = " ".join(os.environ.get(name, "") for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL")).split()
        for path in filter(Path.is_file, (own / "uv/uv.toml", Path("/etc/uv/uv.toml"))):
            settings = _document(path)
            rows = (row for row in settings.get("index") or () if isinstance(row, dict))
            urls += [str(row.get("url")) for row in rows if not (row.get("explicit") or row.get("default"))]
            urls += map(str, settings.get("extra-index-url") or ())
        return urls

    def _fit(self) -> Fit:
        """Return the Fit that checks requirements against the build. A marker for any Python version counts as met."""
        platform = {name: value for name, value in platform_of("", is_windows=False).items() if value}
        rows = load(self.catalog_extra).alternatives.values()
        return Fit(self.requirements, platform, rows, self.constraints, index_url=self.index_url)

    def _check_place(self, path: Path) -> None:
        """Raise an error unless uv takes its settings from this pyproject.toml, not a uv.toml or a workspace."""
        if not self.folder.is_dir():
            raise UserError(f"{self.folder} is not a folder.", "Name the folder that holds pyproject.toml.")
        if not path.is_file():
            raise UserError(
                f"{self.folder} has no pyproject.toml.",
                "Run uv init --bare there, and then this command again. For a program that has a requirements file "
                "and a venv of its own, see docs/guide/projects.md.",
            )
        if (self.folder / "uv.toml").exists():
            raise UserError(
                f"{self.folder}/uv.toml would make uv ignore the settings in pyproject.toml.",
                "Move its lines under [tool.uv] in pyproject.toml, delete it, and run again.",
            )
        folder = self.folder.resolve()
        root = next((each for each in folder.parents if (each / path.name).is_file()), None)
        if root and _is_member(folder, root):
            raise UserError(f"{self.folder} is a member of a uv workspace.", f"Name the workspace's folder, {root}.")

    def _check_python(self, allowed: Sequence[str]) -> None:
        path = self.folder / ".python-version"
        pinned = re.search(r"^[^#\n]*?(3\.[0-9]+)", _text(path), re.MULTILINE) if path.is_file() else None
        if pinned and pinned[1] not in allowed:
            raise UserError(
                f"{path} asks for Python {pinned[1]}, and with this build it can be {listed(allowed, 'or')}.",
                f"Run uv python pin {allowed[-1]} there, and then this command again.",
            )

    def _ending(self, result: Mapping[str, Any], *, check_mode: bool) -> list[str]:
        if check_mode and result["changed"]:
            return ["Nothing was written, because this is a check."]
        backup = [f"The old file is saved as {result['backup_file']}."] if "backup_file" in result else []
        return [
            *backup,
            f"The project asks for {self.requirements[0]}. Install and check it:",
            f"  cd {shlex.quote(str(self.folder))}",
            "  uv sync",
            f"  uv run {project_wheel.COMMAND}",
        ]


def _text(path: Path) -> str:
    if path.stat().st_size > SIZE_LIMIT:
        raise UserError(f"{path} is larger than {SIZE_LIMIT >> 10} KiB.", "Check that it is the right file.")
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not in UTF-8, so uv cannot read it.", "Save it as UTF-8, and run again.") from None


def _document(path: Path) -> Document:
    text = _text(path)
    try:
        return Document(text)
    except (UserError, RecursionError) as error:
        raise UserError(f"{path} cannot be read. {error}") from None


def _is_member(folder: Path, root: Path) -> bool:
    workspace = _document(root / "pyproject.toml").get("tool", "uv", "workspace")

    def is_in(key: str) -> bool:
        patterns = workspace.get(key) if isinstance(workspace, dict) else None
        return any(folder.match(str(root / str(each))) for each in patterns or ())

    return is_in("members") and not is_in("exclude")


def _changes(path: Path, old: str, new: str) -> list[str]:
    """Return the changed lines as a diff. Leave out the lines around them, which may hold passwords."""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), str(path), str(path), n=0, lineterm="")
    shown = [redact(line) for line in lines if not line.startswith(("@@", "+++ /"))]
    return [*shown, ""] if shown else []
