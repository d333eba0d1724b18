"""The short check after packages were only added: import them, and leave out what they cannot have changed."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import processes
from .._base.findings import Finding, info, listed, warning
from .._formats import last_validation, undo
from .._observe.env.contents import Distribution, installed, read_text
from .._observe.env.listing import name_in

# torch looks for these by itself, so it may behave differently once one is there.
_USED_BY_TORCH = re.compile(r"numpy$|opt-einsum$|dill$|amdsmi$|pynvml$|nvidia-|.*triton|.*rocm")
_AT_EACH_START = re.compile(r".*\.pth$|(site|user)customize$")
_IMPORT = "import importlib, sys; [importlib.import_module(name) for name in sys.argv[1:]]"


def check(python: str, prefix: Path, variables: Mapping[str, str], timeout: float) -> dict[str, Any] | list[Finding]:
    """Return hip_validate's result. If the whole validation is needed after all, return only findings for it."""
    last, known, added = last_validation.read(prefix), installed(prefix), _added(prefix)
    if not (added and last and last["status"] == "passed") or _may_reach_others(known, added):
        return []
    needed = {name_in(line) for name in added for line in known[name].requirements() if "extra" not in line}
    modules = [module for name in sorted(added - needed) for module in _main_module(name, known[name])]
    if not modules:
        return []
    outcome = processes.run([python, "-I", "-c", _IMPORT, *modules], timeout=timeout, env=variables)
    if not outcome.ok:
        summary = f"Python cannot import {listed(modules, 'or')}, though the install has succeeded."
        evidence = " ".join(outcome.tail().splitlines()[-1:]) or "It ended without a message."
        remedy = "Run doctor with that error, or take the package out again with rollback."
        return [warning("import_failed", summary, evidence=evidence, remedy=remedy)]
    text = f"import {', '.join(modules)} works"
    summary, evidence = "Only the new packages were checked.", "No other package has changed."
    return {
        **{name: [] for name in ("checks", "devices", "speed", "apps")},
        "status": "partial",
        "torch": None,
        "output": text,
        "msg": text,
        "seconds": 0.0,
        "findings": [info("validation_partial", summary, evidence=evidence, remedy="To check all, run rocm-check.")],
    }


def _added(prefix: Path) -> set[str]:
    """Return the pip packages of the last change, if it has done nothing but add them."""
    steps = undo.steps(prefix)
    if not steps or undo.is_open(prefix):
        return set()
    change = undo.read(steps[-1] / undo.DONE)
    is_plain = not change["gone"] and all(key.startswith("pip ") for key in change["came"])
    return {key.split()[1] for key in change["came"]} & installed(prefix).keys() if is_plain else set()


def _may_reach_others(known: Mapping[str, Distribution], added: set[str]) -> bool:
    """Tell whether a new package runs without being imported, or has written into another one's folder."""
    own = {top for name in added for top in _top_level(known[name])}
    others = {top for name in known.keys() - added for top in _top_level(known[name])}
    has_hook = any("[torch" in read_text(known[name].folder / "entry_points.txt") for name in added)
    return bool(
        has_hook or own & others or any(map(_AT_EACH_START.match, own)) or any(map(_USED_BY_TORCH.match, added))
    )


def _top_level(package: Distribution) -> set[str]:
    """Return the names of a package's files and folders in site-packages, without .py and metadata."""
    tops = set(re.findall(r'(?m)^"?([^/,"\n]+)', read_text(package.folder / "RECORD")))
    return {top.removesuffix(".py") for top in tops if not top.endswith(".dist-info")} - {"..", "__pycache__"}


def _main_module(name: str, package: Distribution) -> list[str]:
    """Return the module by which people import a package: the one of its name, or else its largest."""
    files = [row[0] for row in csv.reader(read_text(package.folder / "RECORD").splitlines()) if row]
    modules = [top for top in sorted(_top_level(package)) if top.isidentifier() and top not in ("tests", "test")]
    modules.sort(key=lambda top: (name_in(top) != name, -sum(each.startswith(f"{top}/") for each in files)))
    return modules[:1]
