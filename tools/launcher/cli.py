"""The commands of ./run."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence
from functools import partial

from . import development, playbooks
from .workspace import LauncherError, say

USAGE = """\
Usage: ./run <command> [arguments]

  setup          Set up PyTorch for this machine's AMD GPU, and validate it
  plan           Show what setup would do, and change nothing
  windows        In WSL: set up PyTorch on Windows itself, for cards that WSL does not support
  bootstrap      Get WSL ready on a fleet's Windows hosts; on one machine, use run.ps1
  doctor         Find the cause of a problem or an error message, and change nothing
  repair         Fix what doctor finds, where that is safe, and validate
  report         Audit a fleet of hosts, and write a web page and a spreadsheet
  collect        Download what the hosts need, once, for an install without internet
  freeze         Write a lock file, from which setup builds the same environment elsewhere
  rollback       Go back to the environment from before the last upgrade
  uninstall      Remove what setup has installed, and restore what it has changed
  demo           Watch setup on a temporary, simulated WSL workstation
  test           Run the tests; arguments go to pytest, and -m long chooses the long ones
  bench          Measure the speed against its targets
  faults         Test that setup recovers from kills, full disks and network errors
  fuzz           Test the parsers with random input for some minutes
  lint           Run ruff, mypy, shellcheck and ansible-lint
  sanity         Run ansible-test sanity; arguments go to it, such as --test pep8
  generate       Rewrite the files that are generated from the settings, the catalog and the rules
  check-catalog  Check the catalog's URLs, pins and fingerprints against the vendors' servers

Arguments of the commands from setup to uninstall go to ansible-playbook.
docs/reference/settings.md lists the settings:

  ./run setup -e rocm_version=7.2 -e rocm_wsl_memory=16GB
  ./run setup -e rocm_torch_build=cpu
  ./run doctor -e rocm_error_log=error.txt
  ./run repair --check --diff
  ./run report -i inventory.yml -e rocm_report_dir=reports"""

_INTERRUPTED = 130


def main(arguments: Sequence[str]) -> int:
    commands: dict[str, Callable[[Sequence[str]], int]] = {
        **{name: partial(playbooks.run, name) for name in playbooks.names()},
        "demo": development.demo,
        "test": development.test,
        "bench": development.bench,
        "faults": development.faults,
        "fuzz": development.fuzz,
        "lint": development.lint,
        "sanity": development.sanity_tests,
        "generate": development.generate,
        "check-catalog": development.check_catalog,
    }
    if not arguments or arguments[0] in ("help", "-h", "--help"):
        print(USAGE)
        return 0
    if arguments[0] not in commands:
        guess = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(arguments[0], commands, n=1))
        say(f"There is no command {arguments[0]!r}.{guess}\n\n{USAGE}")
        return 2
    try:
        return commands[arguments[0]](arguments[1:])
    except (LauncherError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say("\nInterrupted. An install that has started finishes in the background. Run the command again to continue.")
        return _INTERRUPTED
