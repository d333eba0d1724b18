"""Where the variables that control ROCm are set. Files are read, not run, so conditions in them are ignored."""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..._base.host import Host

if TYPE_CHECKING:  # rocm-check has a copy of this file, and none of the models
    from ..._formats.inspection import Assignment

_NAME = re.compile(
    r"HSA_OVERRIDE_GFX_VERSION(_[0-9]+)?|HSA_ENABLE_DXG_DETECTION|(ROCR|HIP|CUDA)_VISIBLE_DEVICES|MIOPEN_\w+"
    r"|GPU_DEVICE_ORDINAL|TORCH_DISABLE_NATIVE_JIT"
)
_SYSTEM = "etc/environment etc/environment.d/*.conf etc/profile etc/profile.d/*.sh etc/bash.bashrc"
_USER = (
    ".pam_environment .config/environment.d/*.conf .profile .bash_login .bash_profile .bashrc .bash_aliases "
    ".zshenv .zprofile .zshrc .config/fish/config.fish"
)
_ENV = "bin/activate etc/conda/activate.d/*.sh"


def assignments(host: Host, home: str, prefix: str) -> list[Assignment]:
    login, activation = at_login(host, home), at_activation(host, prefix)
    explained = {(each["name"], each["value"]) for each in (*login, *activation)}
    process = [
        _assignment(name, value, "process", "")
        for name, value in host.environ.items()
        if _NAME.fullmatch(name) and (name, value) not in explained
    ]
    return [*login, *process, *activation]


def at_login(host: Host, home: str) -> list[Assignment]:
    return [*_in_files(host, "system", "", _SYSTEM), *_in_files(host, "user", home, _USER)]


def at_activation(host: Host, prefix: str) -> list[Assignment]:
    return [*_conda_variables(host, prefix), *_in_files(host, "env", prefix, _ENV)]


def is_literal(assignment: Assignment) -> bool:
    return not {"$", "`"} & set(assignment["value"] or "")


def is_before_shell(assignment: Assignment) -> bool:
    """Tell whether the variable is set in a file that PAM or systemd reads, before any shell starts."""
    return assignment["path"].endswith(("environment", ".conf"))


def _assignment(name: str, value: str | None, scope: str, path: str, line: int = 0, alone: bool = False) -> Assignment:
    return {"name": name, "value": value, "scope": scope, "path": path, "line": line, "alone": alone}


def _in_files(host: Host, scope: str, folder: str, patterns: str) -> Iterator[Assignment]:
    for path in (path for pattern in patterns.split() for path in host.glob(folder, pattern)):
        for number, line in enumerate(host.read(path).split("\n"), 1):
            statements = _statements(line) if _NAME.search(line) else []
            for pairs in map(_settings, statements):
                for name, value in pairs:
                    if _NAME.fullmatch(name):
                        alone = len(statements) == len(pairs) == 1 and line.lstrip().startswith(("export", "set", name))
                        yield _assignment(name, value, scope, path, number, alone)


def _statements(line: str) -> list[list[str]]:
    lexer = shlex.shlex(line.lstrip("\ufeff"), posix=True, punctuation_chars=";&|")
    lexer.whitespace, lexer.whitespace_split = " \t", True  # to a shell, the CR of a Windows editor is part of a value
    try:
        return [list(words) for is_end, words in itertools.groupby(lexer, _ends_statement) if not is_end]
    except ValueError:  # a quotation that goes on in the next line
        return []


def _ends_statement(word: str) -> bool:
    return word in (";", ";;", "&&", "||")


def _settings(words: list[str]) -> list[tuple[str, str | None]]:
    """Return the variables that a shell statement sets or unsets. Skip ``NAME=value program``, which does not last."""
    words = list(
        itertools.dropwhile(lambda word: word in ("then", "else", "do", "{", "export", "declare", "-x"), words)
    )
    if words[:1] == ["unset"]:
        return [(name, None) for name in words[1:]]
    if len(words) == 4 and words[0] == "set" and re.fullmatch(r"-\w*x\w*", words[1]):  # fish
        return [(words[2], words[3])]
    parts = [word.partition("=") for word in words if word != "\r"]
    return [part[::2] for part in parts] if all(part[1] for part in parts) else []


def _conda_variables(host: Host, prefix: str) -> Iterator[Assignment]:
    """Yield the ROCm variables that were set with ``conda env config vars set``."""
    path = f"{prefix}/conda-meta/state"
    with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
        for name, value in json.loads(host.read(path))["env_vars"].items():
            if _NAME.fullmatch(name) and value != "***unset***":
                yield _assignment(name, str(value), "env", path)
