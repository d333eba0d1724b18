"""./run check-catalog: ask the vendors' servers whether every URL, pin and fingerprint of the catalog still holds."""

from __future__ import annotations

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from plugins.module_utils._base.errors import UserError, redact
from plugins.module_utils._catalog.catalog import load

from .checks import Check, all_checks


def main() -> int:
    parser = argparse.ArgumentParser(prog="./run check-catalog", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the checks whose name has one of these, such as 10.2.0")
    parser.add_argument("--extra", type=Path, help="a YAML or JSON file that sets rocm_catalog_extra")
    options = parser.parse_args()
    try:
        settings = yaml.safe_load(options.extra.read_bytes()) if options.extra else {"rocm_catalog_extra": {}}
        if not isinstance(settings, dict) or not isinstance(settings.get("rocm_catalog_extra"), dict):
            raise UserError("It does not set rocm_catalog_extra to a mapping.")
        catalog = load(settings["rocm_catalog_extra"])
    except (OSError, yaml.YAMLError, UserError) as error:
        parser.error(f"cannot use {options.extra}: {error}")
    checks = {name: check for name, check in all_checks(catalog) if any(word in name for word in options.words or [""])}
    if not checks:
        parser.error("no check has such a name. Leave the words out to run all.")

    failures = 0
    with ThreadPoolExecutor(max_workers=4) as pool:
        for name, problem in zip(checks, pool.map(_attempt, checks.values()), strict=True):
            print(redact(f"FAILED {name}: {problem}" if problem else f"ok     {name}"), flush=True)
            failures += bool(problem)
    print(f"{len(checks) - failures} of {len(checks)} checks passed.")
    return 1 if failures else 0


def _attempt(check: Check) -> str:
    try:
        check()
    except UserError as error:
        return str(error)
    return ""


sys.exit(main())
