"""./run: install what the command gfxlab needs, and hand over to it. The commands for developers are here."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from plugins.module_utils._base.errors import UserError, explain

from . import program
from .workspace import leave_conda, say

_INTERRUPTED = 130
FOR_DEVELOPERS = {
    "demo": "Watch setup on a temporary, simulated WSL workstation.",
    "test": "Run the tests; arguments go to pytest, and -m long chooses the long ones.",
    "bench": "Measure the speed against its targets.",
    "faults": "Test that setup recovers from kills, full disks and network errors.",
    "fuzz": "Test the parsers with random input for some minutes.",
    "lint": "Run ruff, mypy, shellcheck and ansible-lint.",
    "sanity": "Run ansible-test sanity; arguments go to it, such as --test pep8.",
    "generate": "Rewrite the files that are generated from the settings, the catalog and the rules.",
    "check-catalog": "Check the catalog's URLs, pins and fingerprints against the vendors' servers.",
}


def main(arguments: Sequence[str]) -> int:
    try:
        if arguments and arguments[0] in FOR_DEVELOPERS:
            return _for_developers(arguments[0], arguments[1:])
        leave_conda(arguments)
        if arguments[:1] == ["--install"]:
            from . import on_path

            command = on_path.install()
            os.execv(sys.executable, [sys.executable, str(command), *(arguments[1:] or ["--version"])])
        program.hand_over(arguments, "gfxlab" if os.path.basename(sys.argv[0]) == "gfxlab" else "./run")
    except (UserError, OSError) as error:
        say(f"error: {explain(error)}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _for_developers(name: str, arguments: Sequence[str]) -> int:
    if {"-h", "--help"} & set(arguments) and name not in ("bench", "check-catalog"):
        print(f"Usage: ./run {name} [arguments]\n\n{FOR_DEVELOPERS[name]}")
        return 0
    from . import development

    return int(getattr(development, {"sanity": "sanity_tests"}.get(name, name.replace("-", "_")))(arguments))
