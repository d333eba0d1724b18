"""Keep pip and uv from replacing the environment's ROCm packages.

gfxlab.rocm copies this file into site-packages, where a .pth file calls it. So it stands alone, and imports little.

pip runs in this Python and is handed the constraints here. uv reads no setting from an environment. It only asks the
interpreter to describe itself. So that question is answered only for a uv pip that has the constraints. uv sync and
uv run ignore constraints, and get an answer only if the project asks for a ROCm build itself.

uv caches the answer, so each one is made stale. An older uv does not notice that in a venv, which is why a uv with the
constraints also has a cache of its own.
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import os
import sys

SWITCH = "GFXLAB_ROCM_GUARD"
UV_CACHE = "uv/gfxlab-rocm"
_PROJECT_COMMANDS = ("sync", "run", "add", "remove")
_OF_BUILD = ("torch", "triton", "rocm", "jax", "tensorflow", "onnxruntime")
_RESOLVER = "pip._internal.resolution.resolvelib.factory"  # its logger tells of a conflict
_READING = ("lock", "export")
_SWITCH_OFF = f"first run $env:{SWITCH}='off'" if os.name == "nt" else f"put {SWITCH}=off before the command"
_FOR_UV = "Use python -m uv pip" if os.name == "nt" else "Activate the environment first"


class _Watcher:
    """An import hook that finds nothing. It tells when an installer starts, however that was called."""

    def __init__(self, constraints: str, held: str) -> None:
        self.constraints, self.held, self.is_to_advise = constraints, held, False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pip._internal":
            self.is_to_advise = self._constrain("PIP_CONSTRAINT") and "install" in sys.argv
            if any(word.lower().startswith(_OF_BUILD) for word in sys.argv[1:]):
                self._advise()
        elif name == _RESOLVER:
            import logging

            logging.getLogger(name).addFilter(lambda record: record.levelno < logging.ERROR or self._advise())
        elif name == "uv":
            self._constrain("UV_CONSTRAINT")
            cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
            os.environ["UV_CACHE_DIR"] = f"{cache}/{UV_CACHE}"

    def _advise(self) -> bool:
        """Say once what holds the build. This is for a user who asks for a part of it, or whose install fails."""
        if self.is_to_advise:
            way_out = f"To install another build anyway, {_SWITCH_OFF}."
            print(f"gfxlab.rocm keeps {self.held}, the build for this machine. {way_out}", file=sys.stderr)
        self.is_to_advise = False
        return True

    def _constrain(self, variable: str) -> bool:
        given = os.environ.get(variable, "").split()
        os.environ[variable] = " ".join(dict.fromkeys([*given, self.constraints]))
        return self.constraints not in given


def apply(constraints: str, held: str) -> None:
    """Hook into pip and uv, or stop an unsafe uv. ``constraints`` is a URL, since both split a path at spaces."""
    is_on = os.environ.get(SWITCH) != "off"
    if "from python.get_interpreter_info import" not in " ".join(getattr(sys, "orig_argv", ())):
        if is_on:
            sys.meta_path.insert(0, _Watcher(constraints, held))
        return
    if is_on and (refusal := _refusal(constraints, held)):
        way_out = f"To go on anyway, {_SWITCH_OFF}."
        print(f"gfxlab.rocm: {refusal}\n{way_out} [torch_held]", file=sys.stderr, flush=True)
        os._exit(1)
    make_uv_ask_again(sys.prefix)


def make_uv_ask_again(prefix: str) -> None:
    """Touch the interpreter's files, so that uv drops what it has cached about this Python."""
    import contextlib

    for path in (os.path.realpath(os.path.join(prefix, name)) for name in ("pyvenv.cfg", "bin/python", "python.exe")):
        with contextlib.suppress(OSError):
            if path.startswith(os.path.join(os.path.realpath(prefix), "")):
                os.utime(path)


def _refusal(constraints: str, held: str) -> str | None:
    danger, words = (
        f"uv could replace {held}, the build for this machine, with one for NVIDIA's GPUs.",
        _uv_words(),
    )
    command = next((word for word in words if word in (*_PROJECT_COMMANDS, *_READING, "pip", "tool", "venv")), None)
    if command in _READING:
        return None
    if command not in _PROJECT_COMMANDS:
        if "gfxlab-rocm-base" in _text(f"{sys.prefix}/pyvenv.cfg"):  # rocm-venv has made it
            return f"{danger}\nuv does not see the packages underneath this venv. Use pip here."
        if constraints in os.environ.get("UV_CONSTRAINT", "") and UV_CACHE in os.environ.get("UV_CACHE_DIR", ""):
            return None
        return f"{danger}\nFor uv pip: {_FOR_UV}, or use its pip."

    folder = _unprepared_project(words[words.index(command) + 1 :], words)
    target = os.path.join(folder, os.environ.get("UV_PROJECT_ENVIRONMENT") or ".venv")
    if folder and ("--active" in words or os.path.realpath(target) == os.path.realpath(sys.prefix)):
        return (
            f"{danger}\nuv {command} ignores the pin guard. {_advice(folder)}\n"
            "To run a program and change nothing, use uv run --no-sync."
        )
    return None


def warn_of_project() -> None:
    """Warn if a uv project's torch is not for ROCm. The shell calls this: uv makes a .venv without asking Python."""
    folder = _unprepared_project(sys.argv[2:], sys.argv[1:])
    text = "".join(_text(os.path.join(folder, name)) for name in ("pyproject.toml", "uv.lock")) if folder else ""
    is_wanted = os.environ.get(SWITCH) != "off" and not _has(r"/whl/(cpu|rocm)", text)
    if is_wanted and _has(r"""["']torch(vision|audio)?\s*["'\[<>=~;]""", text):
        problem = "this project's torch is not a ROCm build, so it cannot use the AMD GPU."
        print(f"gfxlab.rocm: {problem}\n{_advice(folder)}", file=sys.stderr)


def _advice(folder: str) -> str:
    import shlex

    return f"For the ROCm build, first run gfxlab project {shlex.quote(folder)} (in a clone: ./run project)."


def _unprepared_project(options: list[str], words: list[str]) -> str:
    """Return the folder of the project that uv is about to install, or "" if there is none or it asks for ROCm."""
    folder = "" if _syncs_nothing(options) else _project(words)
    return "" if not folder or _has(r"torch[^\n#]*\+rocm[0-9]", _text(f"{folder}/pyproject.toml")) else folder


def _uv_words() -> list[str]:
    """Return the arguments of the uv that started this Python. The list is empty on Windows, which has no /proc."""
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb") as stream:
            return os.fsdecode(stream.read()).replace("--project=", "--project\0").split("\0")[1:]
    except OSError:
        return []


def _syncs_nothing(words: list[str]) -> bool:
    """Tell whether uv was told to install nothing. Options after the program's name are not uv's, and do not count."""
    own = words[: next((number for number, word in enumerate(words) if not word.startswith("-")), None)]
    is_off = os.environ.get("UV_NO_SYNC", "").lower() in ("1", "true", "yes", "on")
    return is_off or bool({"--no-sync", "--no-project", "--dry-run"} & set(own))


def _project(words: list[str]) -> str:
    """Return the folder of the uv project or of its workspace, or "" if there is none."""
    given = words[words.index("--project") + 1] if "--project" in words[:-1] else os.environ.get("UV_PROJECT", ".")
    folder, found = os.path.abspath(given), ""
    while True:
        text = _text(os.path.join(folder, "pyproject.toml"))
        found = folder if text and (not found or "tool.uv.workspace" in text) else found
        if folder == os.path.dirname(folder):
            return found
        folder = os.path.dirname(folder)


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as stream:
            return stream.read()
    except OSError:
        return ""


def _has(pattern: str, text: str) -> bool:
    import re

    return bool(re.search(rf"(?im)^[^#\n]*{pattern}", text))
