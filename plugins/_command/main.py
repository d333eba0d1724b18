"""The command gfxlab. It translates to settings and playbooks, and decides nothing about a set-up.

Help, completion and run have to be quick, so each command imports what it needs only when it runs.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from ..module_utils._base.errors import UserError, explain
from ..plugin_utils._request import wording
from . import commands_for_playbooks, commands_inside
from .parsing import Command, Group
from .terminal import say, show

_INTERRUPTED = 130
_COMPLETING = "_GFXLAB_COMPLETE"
_ORDER = """
setup try add remove update run shell start stop logs status history check tune doctor repair rollback freeze uninstall
plan windows project prune forget settings report merge collect bootstrap completion
""".split()


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]), metavar="SHELL")
def completion(shell: str) -> None:
    """Print the script that completes commands and names in bash, zsh or fish.

    \b
    In ~/.bashrc:  eval "$(gfxlab completion bash)"
    In ~/.zshrc, after compinit:  eval "$(gfxlab completion zsh)"
    For fish:  gfxlab completion fish > ~/.config/fish/completions/gfxlab.fish
    """
    from click.shell_completion import get_completion_class

    if kind := get_completion_class(shell):
        click.echo(kind(COMMANDS, {}, "gfxlab", _COMPLETING).source())


@click.command(cls=Command)
@click.argument("word", default="")
def settings(word: str) -> None:
    """List the settings that -e takes, or those with a word in them."""
    import textwrap

    from ..plugin_utils._request.settings import NAMES

    texts = {name: each.metadata["description"] for name, each in NAMES.items()}
    if not (names := [name for name in texts if word.lower() in f"{name} {texts[name]}".lower()]):
        raise UserError(f"No setting has the word {word!r}.", "gfxlab settings lists all.")
    for name in names:
        show(f"{click.style(name, bold=True)}\n{textwrap.indent(textwrap.fill(texts[name], 96), '    ')}")


_ALL = {
    each.name: each
    for each in (*vars(commands_for_playbooks).values(), *vars(commands_inside).values(), completion, settings)
    if isinstance(each, click.Command)
}
COMMANDS = Group(
    commands={name: _ALL[name] for name in _ORDER},
    help="Set up PyTorch and applications for an AMD GPU, and work with them.",
    epilog="Each command has its own --help. --version shows the version.",
    context_settings={"help_option_names": ["-h", "--help"], "terminal_width": 100},
)


def main(arguments: Sequence[str] | None = None) -> int:
    program = os.environ.setdefault(wording.VARIABLE, "gfxlab")  # ./run gives its own name
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] in (["--version"], ["-V"], ["version"]):
        show(f"gfxlab.rocm {version()}")
        return 0
    if words[:1] in ([], ["help"]):
        words = [*words[1:2], "--help"]
    try:
        return int(COMMANDS.main(words, program, complete_var=_COMPLETING, standalone_mode=False) or 0)
    except click.UsageError as error:
        return _fail(error.format_message(), 2)
    except (UserError, OSError) as error:
        return _fail(explain(error), 1)
    except click.Abort:
        say("Interrupted.")
        return _INTERRUPTED


def version() -> str:
    galaxy = Path(__file__).parents[2] / "galaxy.yml"
    return str(re.findall(r"(?m)^version: (\S+)", galaxy.read_text("utf-8"))[0])


def _fail(text: str, status: int) -> int:
    say(f"{click.style('error:', fg='red')} {text}")
    return status
