"""Turn the plain words of a command line, those without -e, into arguments for ansible-playbook."""

from __future__ import annotations

import contextlib
import glob
import json
import os
import re
import select
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator, Sequence

from plugins.plugin_utils._request.spelling import is_unknown, resembled
from plugins.plugin_utils._request.tags import refusal

from .arguments import tags, variables
from .workspace import CHECKOUT, UsageError

_OF_COMMAND = {"project": "rocm_project_folder", "doctor": "rocm_error_log"}
_ONLY_READING = ("plan", "doctor", "report", "status")


@contextlib.contextmanager
def translated(name: str, arguments: Sequence[str]) -> Iterator[list[str]]:
    if name not in _ONLY_READING:
        _refuse_slips(arguments)
    if reason := refusal([name], tags(arguments)):
        raise UsageError(reason)
    if name == "forget":
        yield _with_names(arguments)
        return
    operand, rest = None, list(arguments)
    if rest and (rest[0] == "-" or not rest[0].startswith("-")) and not rest[0].endswith((".yml", ".yaml")):
        operand = rest.pop(0)
        if "=" in operand and not os.path.exists(operand):
            raise UsageError(f"Write -e before each setting: ./run {name} -e {operand}")
        if name not in _OF_COMMAND:
            raise UsageError(f"./run {name} does not take {operand!r}. See ./run {name} --help.")
    with contextlib.ExitStack() as stack:
        is_given = _OF_COMMAND.get(name) in variables(rest)
        is_alone = not (operand or is_given or _has_inventory(rest))  # a loop over hosts may own the input
        if name == "doctor" and (operand == "-" or (is_alone and _has_input())):
            copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="standard-input-", suffix=".log"))
            shutil.copyfileobj(sys.stdin.buffer, copy)
            copy.flush()
            operand = copy.name if copy.tell() else None
        elif operand and (name == "doctor" or not _has_inventory(rest)):
            operand = os.path.abspath(os.path.expanduser(operand))
        # The key __ansible_unsafe keeps braces in a name from being read as a template.
        yield ["-e", json.dumps({_OF_COMMAND[name]: {"__ansible_unsafe": operand}}), *rest] if operand else rest


def _with_names(arguments: Sequence[str]) -> list[str]:
    """Move the names of the settings to forget into one -e variable. They may have commas or =value."""
    words = ["all" if argument == "--all" else argument for argument in arguments]
    values = {number + 1 for number, word in enumerate(words) if word in ("-e", "--extra-vars", "-i", "--inventory")}
    own = {number: word for number, word in enumerate(words) if number not in values and not word.startswith("-")}
    names = [name for word in own.values() for name in re.findall(r"[\w-]+", word.partition("=")[0])]
    return ["-e", json.dumps({"__rocm_forget": names}), *(word for n, word in enumerate(words) if n not in own)]


def _has_input() -> bool:
    """Tell whether standard input is a file or a program's output. Do not hang on an idle pipe, as from ssh."""
    mode = os.fstat(0).st_mode if sys.stdin else 0
    if not stat.S_ISFIFO(mode):
        return stat.S_ISREG(mode)
    for output in glob.glob("/proc/[0-9]*/fd/[12]"):
        with contextlib.suppress(OSError):
            if os.path.samestat(os.stat(output), os.fstat(0)):
                return True
    return bool(select.select([0], [], [], 0.5)[0])


def _has_inventory(arguments: Sequence[str]) -> bool:
    return "ANSIBLE_INVENTORY" in os.environ or any(each.startswith(("-i", "--inventory")) for each in arguments)


def _refuse_slips(arguments: Sequence[str]) -> None:
    """Raise UsageError for a mistyped setting, unless an inventory, a file or a template could use the name."""
    if _has_inventory(arguments) or any("{{" in each or "@" in each[:1] for each in arguments):
        return
    # The file that declares them needs Ansible, which may not be there yet.
    settings = re.findall(r"(?m)^\| `(rocm_\w+)`", (CHECKOUT / "docs/reference/settings.md").read_text("utf-8"))
    for name in variables(arguments):
        if meant := resembled(name, settings):
            raise UsageError(f"{name} is not a setting. Did you mean {meant}? Nothing was changed.")
        if is_unknown(name, settings) and any(f"{name}=" in each for each in arguments):
            raise UsageError(f"{name} is not a setting. docs/reference/settings.md lists them. Nothing was changed.")
