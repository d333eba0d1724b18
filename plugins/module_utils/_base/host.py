"""The machine as detection sees it: files that may be missing, and commands that may hang."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import processes


@dataclass(frozen=True)
class Mount:
    source: str
    point: str
    type: str
    options: str


@dataclass(frozen=True)
class Host:
    root: Path = Path("/")
    environ: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))
    timeout: float = 20.0
    runner: Callable[..., processes.Outcome] = processes.run

    def path(self, name: str) -> Path:
        return self.root / name.lstrip("/")

    def exists(self, name: str) -> bool:
        return os.path.exists(self.path(name))

    def may_exist(self, name: str) -> bool:
        """Tell whether a path is there, or lies in a folder that is closed to this user."""
        try:
            return bool(self.path(name).stat())
        except OSError as error:
            return isinstance(error, PermissionError)

    def resolve(self, name: str) -> str:
        """Return the path with all symbolic links followed."""
        return os.path.normpath("/" + os.path.relpath(os.path.realpath(self.path(name)), os.path.realpath(self.root)))

    def stat(self, name: str) -> os.stat_result | None:
        try:
            return self.path(name).stat()
        except OSError:
            return None

    def newer_than_boot(self, name: str) -> bool:
        booted, status = re.search(r"^btime ([0-9]+)", self.read("/proc/stat"), re.MULTILINE), self.stat(name)
        return bool(booted and status and status.st_mtime > int(booted[1]))

    def read_bytes(self, name: str) -> bytes:
        try:
            return self.path(name).read_bytes()
        except OSError:
            return b""

    def read(self, name: str) -> str:
        return self.read_bytes(name).decode("utf-8", "replace")

    def list(self, name: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(self.path(name)))
        except OSError:
            return []

    def glob(self, folder: str, pattern: str) -> Sequence[str]:
        start = os.path.join(self.path(folder), "")  # not root_dir: rocm-check runs this on Python 3.8 too
        return sorted(f"{folder.rstrip('/')}/{name[len(start) :]}" for name in glob.glob(glob.escape(start) + pattern))

    def link_name(self, name: str) -> str | None:
        """Return the last part of a symbolic link's target, or None if the path is not a link."""
        try:
            return os.path.basename(os.readlink(self.path(name)))
        except OSError:
            return None

    def is_program(self, name: str) -> bool:
        return os.path.isfile(self.path(name)) and os.access(self.path(name), os.X_OK)

    def which(self, program: str, first: Sequence[str] = ()) -> str | None:
        return next(filter(self.is_program, (f"{folder}/{program}" for folder in (*first, *self.search_path()))), None)

    def search_path(self) -> Sequence[str]:
        """Return the folders of PATH, without those that WSL adds for Windows: they are slow and hold its programs."""
        return [part for part in self.environ.get("PATH", "").split(":") if not re.match("/mnt/[a-z]/|[^/]|$", part)]

    def mounts(self) -> Sequence[Mount]:
        def unescape(text: str) -> str:
            return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), text)

        rows = (line.split() for line in self.read("/proc/mounts").splitlines())
        return [Mount(*map(unescape, row[:4])) for row in rows if len(row) >= 4]

    def run(self, argv: Sequence[str], env: Mapping[str, str] | None = None, cwd: str = "/") -> processes.Outcome:
        return self.runner(argv, timeout=self.timeout, env=self.environ if env is None else env, cwd=self.path(cwd))
