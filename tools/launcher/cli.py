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
  plan           Say what setup would do, and change nothing
  windows        In WSL: set up PyTorch on Windows itself, for cards that WSL does not support
  bootstrap      Get WSL ready on a fleet's Windows hosts; on one machine, use run.ps1
  doctor         Name what is wrong with a set-up or an error, and change nothing
  repair         Mend what doctor finds, where that is safe, and validate
  report         Audit many hosts, and write a page and a spreadsheet
  collect        Download what the hosts need, once, for an install without internet
  freeze         Write a lock file, from which setup builds the same environment elsewhere
  rollback       Go back to the environment from before the last upgrade
  uninstall      Remove what setup has installed, and restore what it has changed
  demo           Watch setup on a throwaway, simulated WSL workstation
  test           Run the tests; arguments go to pytest, and -m long chooses the long ones
  bench          Measure the speed against its targets
  faults         Kill, starve and mislead setup, and see it recover
  fuzz           Feed the parsers random input for some minutes
  lint           Run ruff, mypy, shellcheck and ansible-lint
  generate       Rewrite the files that are generated from the settings, the catalog and the rules
  check-catalog  Ask the vendors' servers whether the catalog's URLs, pins and fingerprints hold

Arguments of those down to uninstall go to ansible-playbook, and docs/reference/settings.md lists the settings:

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
        say("\nInterrupted. An install that had begun finishes in the background; running again picks up from there.")
        return _INTERRUPTED
