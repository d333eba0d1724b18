"""Run an environment's pip so that the user's settings cannot bring in another build."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..._base import interop, processes
from ..._base.owned import rule
from ..._observe.env.contents import INCOMPLETE_MARK, installed, prefix_of
from ..edits import saving_edits
from ..startup_guard import SWITCH

# The user's pip settings that say how to reach a server. All that say what to take from where are dropped.
_TRANSPORT = ("proxy", "cert", "client-cert", "trusted-host", "timeout", "default-timeout", "retries")
_SOURCES = ("extra-index-url", "find-links", "no-index")
# AMD's package rocm reads it while pip builds that, and fails on a value from an older guide.
TARGET_VARIABLE = "ROCM_SDK_TARGET_FAMILY"
_WHEEL_METADATA = "METADATA WHEEL RECORD* LICEN* entry_points.txt top_level.txt licenses/**/* sboms/*".split()
_ADVICE = {
    r"Errno 28": "A disk is full. Free some space, then run again.",
    r"CERTIFICATE_VERIFY_FAILED": "The server's certificate is not trusted. Name your CA in rocm_ca_file.",
    # AMD's index has no hashes, so damage shows only when a file is unpacked.
    r"(?m)DO NOT MATCH THE HASHES|is invalid\.$|Bad(Zip|Gzip)File|zlib\.error|tarfile\.ReadError|EOFError": (
        "A download was damaged. Run again; then check the proxy."
    ),
    f"Requested {TARGET_VARIABLE}": f"Remove the variable {TARGET_VARIABLE} from where it is set, then run again.",
    r"too many 5[0-9]{2} error|HTTP error (429|5[0-9]{2})": "The server is busy or down. Run again later.",
    r"incomplete-download|IncompleteRead": "A download was cut short. Check the network and the proxy; run again.",
    r"NewConnectionError|ProxyError|timed out|Connection (broken|reset)": "Check the network and the proxy; run again.",
    r"\(constraint\)": "A package needs another build than the one for this GPU. Loosen that requirement.",
    r"No matching distribution|HTTP error 404": "The server has no such package for this Python. Try another version.",
}


def _mark(prefix: Path) -> Path:
    return prefix / f"pip{INCOMPLETE_MARK}"


def was_interrupted(prefix: Path) -> bool:
    return _mark(prefix).exists()


def _forget_half_installed(prefix: Path) -> None:
    """A wheel that pip was unpacking can look installed. pip writes the file INSTALLER only once it is all there."""
    if not was_interrupted(prefix):
        return
    began = _mark(prefix).stat().st_mtime
    for folder in (each.folder for each in installed(prefix).values()):
        if folder.suffix == ".dist-info" and folder.stat().st_mtime >= began and not (folder / "INSTALLER").exists():
            own = (path for pattern in _WHEEL_METADATA for path in folder.glob(pattern))
            rule.survey(folder, ((path, Path.is_file) for path in own)).delete()
            rule.make_room(folder, prefix)
    rule.remove(_mark(prefix), rule.is_blank)


@dataclass(frozen=True)
class Pip:
    python: Path
    scratch: Path
    timeout: float
    index_url: str | None = None  # None leaves the user's own
    with_own_sources: bool = False  # the user's further indexes too
    target: str | None = None  # one that the release has. A variable of Windows can be overruled, but not taken away

    def __call__(self, *arguments: str) -> str:
        prefix = prefix_of(self.python)
        _forget_half_installed(prefix)
        _mark(prefix).touch()
        try:
            with saving_edits(prefix):
                return self._python(self._environment, "pip", *arguments)
        finally:
            _forget_half_installed(prefix)

    def bootstrap(self) -> None:
        self._python(os.environ, "ensurepip")

    @cached_property
    def _settings(self) -> dict[str, str]:
        listing = self._python(os.environ, "pip", "config", "list")
        found = re.findall(r"^(global|install|:env:)\.([\w-]+)=(['\"].*['\"])$", listing, re.MULTILINE)
        ordered = sorted(found, key=lambda setting: ("global", "install", ":env:").index(setting[0]))
        return {name: ast.literal_eval(value) for _, name, value in ordered}

    @cached_property
    def _environment(self) -> dict[str, str]:
        wanted = (*_TRANSPORT, *(_SOURCES if self.with_own_sources else ()))
        kept = {name: value for name, value in self._settings.items() if name in wanted}
        kept |= {"index-url": url} if (url := self.index_url or self._settings.get("index-url")) else {}
        dropped = ("PIP_", "PYTHON", TARGET_VARIABLE)
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith(dropped)},
            **{f"PIP_{name.upper().replace('-', '_')}": value for name, value in kept.items()},
            SWITCH: "off",
            "PIP_CONFIG_FILE": "nul" if self.python.suffix == ".exe" else os.devnull,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_CACHE_DIR": "1",
            "PIP_NO_INPUT": "1",
            "PIP_PROGRESS_BAR": "off",
            "PIP_RESUME_RETRIES": "20",  # from pip 25.1
            "PYTHONNOUSERSITE": "1",  # or a package in ~/.local would count as installed
        }

    def _python(self, env: Mapping[str, str], *arguments: str) -> str:
        argv, env = [str(self.python), "-m", *arguments], {**env, "TMPDIR": str(self.scratch)}
        folder = self.scratch
        if self.python.suffix == ".exe":
            own = {name: value for name, value in env.items() if name.startswith(("PIP_", "PYTHONNO"))}
            own |= {TARGET_VARIABLE: self.target} if self.target else {}
            env, folder = interop.crossing(own), self.python.parent
        outcome = processes.run(argv, timeout=self.timeout, env=env, cwd=folder)
        advice = (text for pattern, text in _ADVICE.items() if re.search(pattern, outcome.stderr + outcome.stdout))
        remedy = next(advice, "Fix what it reports, then run again.")
        return processes.require(outcome, " ".join(arguments[:2]), remedy).stdout
