"""The commands of ./run."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Sequence
from functools import partial

from . import development, operands, playbooks, usage
from .workspace import CHECKOUT, LauncherError, UsageError, leave_conda, say

_INTERRUPTED = 130
_WITH_OWN_HELP = ("bench", "check-catalog")


def main(arguments: Sequence[str]) -> int:
    commands: dict[str, Callable[[Sequence[str]], int]] = {
        **{name: partial(_playbook, name) for name in playbooks.names()},
        "status": _status,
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
    name, *rest = arguments or ["help"]
    if name in ("--version", "-V", "version"):
        print("gfxlab.rocm", *re.findall(r"(?m)^version: (\S+)", (CHECKOUT / "galaxy.yml").read_text("utf-8")))
        return 0
    if name in ("help", "-h", "--help"):
        if not rest:
            print(usage.overview())
            return 0
        name, rest = rest[0], ["--help"]
    if name not in commands:
        say(f"There is no command {name!r}.{_guess(name)}\n\n{usage.overview()}")
        return 2
    if {"-h", "--help"} & set(rest) and name not in _WITH_OWN_HELP:
        print(usage.of_command(name))
        return 0
    try:
        return commands[name](rest)
    except UsageError as error:
        say(f"error: {error}")
        return 2
    except (LauncherError, OSError) as error:
        say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        say("\nInterrupted. An install that has started finishes in the background. Run the command again to continue.")
        return _INTERRUPTED


def _playbook(name: str, arguments: Sequence[str]) -> int:
    leave_conda([name, *arguments])
    with operands.translated(name, arguments) as translated:
        return playbooks.run(name, translated)


def _status(arguments: Sequence[str]) -> int:
    from . import status  # only this command is to pay for what it imports

    return status.main(arguments)


def _guess(typed: str) -> str:
    """Return a "Did you mean" hint for a command. Synonyms count too, or "install" would suggest uninstall."""
    words = {word: name for name, command in usage.COMMANDS.items() for word in (name, *command.synonyms.split())}
    close = difflib.get_close_matches(typed.lower().lstrip("-"), words, n=1)
    return "".join(f" Did you mean {words[word]}?" for word in close)
