"""The commands that run a playbook. translate.py turns their words into settings."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import click

from .names import asked_for, completing, in_catalog, name_option
from .parsing import PlaybookCommand

_EXAMPLES = {
    "packages": ("-e rocm_pip_packages=pandas,timm", "further packages; this replaces the saved list"),
    "adapt": ("-e rocm_pip_adapt=true", "leave out or replace what needs CUDA"),
    "jupyter": ("-e rocm_tools_jupyter=true", "JupyterLab and a kernel"),
    "china": ("-e rocm_mirror_preset=tuna", "mirrors in China"),
    "proxy": ("-e rocm_proxy=http://proxy:3128", "a proxy; by default https_proxy"),
    "version": ("-e rocm_version=10.2", "the ROCm release"),
    "zluda": ("-e rocm_windows_route=zluda", "ZLUDA, for the RX 400, RX 500 and Vega"),
    "distro": ("-e rocm_bootstrap_distro=NAME", "the distro"),
    "public": ("-e rocm_report_public=true", "write a report that is safe to post"),
    "reports": ("-e rocm_report_dir=reports", "where the files go"),
    "strict": ("-e rocm_report_strict=true", "fail unless every machine is ok"),
    "bundle": ("-e rocm_bundle_dir=rocm-bundle", "the folder to fill"),
    "all": ("-e rocm_prune_all=true", "remove all; environments keep working"),
    "minutes": ("-e rocm_tune_timeout=600", "the time limit in seconds; by default 1800"),
    "check": ("--check --diff", "show the changes, and make none"),
    "fleet": ("-i inventory.yml", "other machines than this one"),
}
Decorator = Callable[[Any], Any]


def _command(examples: str, *decorators: Decorator) -> Decorator:
    """Return the decorator for a command with --name, these further parameters, and these examples in its help."""
    lines = [f"{text:34}{meaning}" for text, meaning in map(_EXAMPLES.__getitem__, examples.split())]
    epilog = "\n".join(["\b", *lines, "", "The command settings lists all that -e takes. Ansible's options work too."])

    def decorate(function: Any) -> Any:
        for decorator in reversed((*decorators, name_option)):
            function = decorator(function)
        return click.command(cls=PlaybookCommand, epilog=epilog)(function)

    return decorate


_YES = click.option("--yes", "-y", is_flag=True, help="Ask nothing.")
_ROCM = click.option("--rocm", metavar="VERSION", help="The ROCm release, such as 10.2.")
_FILES = click.option("-r", "files", metavar="FILE", multiple=True, type=click.Path(), help="A requirements file.")
_BUILD = (
    click.argument("apps", nargs=-1, metavar="[APP or FOLDER]...", shell_complete=completing(in_catalog)),
    click.option("--cpu", is_flag=True, help="PyTorch for the CPU, for a machine without an AMD GPU."),
    _ROCM,
    click.option("--python", metavar="VERSION", help="The Python version, such as 3.12."),
    _FILES,
    click.option("--lock", metavar="FILE", type=click.Path(), help="Build what freeze has written into this file."),
    _YES,
)


def _names(complete: Callable[[click.Context], list[str]]) -> Decorator:
    return click.argument("words", nargs=-1, metavar="[PACKAGE or APP]...", shell_complete=completing(complete))


def _run(playbook: str, **options: Any) -> int:
    from . import translate

    return translate.plain(playbook, **options)


def _build(playbook: str, **options: Any) -> int:
    from . import translate

    return translate.build(playbook, **options)


def _edit(verb: str, **options: Any) -> int:
    from . import translate

    return translate.edit(verb, **options)


@_command("packages adapt jupyter china proxy check fleet", *_BUILD)
def setup(**options: Any) -> int:
    """Set up PyTorch and applications for this machine, and validate them.

    The applications are comfyui, finetune, jupyter, llama_cpp, llama_factory, ollama, vllm, whisper and yolo.
    A project's folder or git URL gets an environment of its own, also if it was written for CUDA.
    What you give is saved for the next time.
    """
    return _build("setup", **options)


@_command("packages adapt jupyter fleet", *_BUILD)
def plan(**options: Any) -> int:
    """Show what setup would do, and change nothing."""
    return _build("plan", **options)


@_command("packages jupyter zluda china proxy check", *_BUILD)
def windows(**options: Any) -> int:
    """In WSL: set up PyTorch on Windows itself, for cards that WSL does not support."""
    return _build("windows", **options)


@_command("adapt check", _names(in_catalog), _FILES, _YES)
def add(**options: Any) -> int:
    """Add packages or applications.

    A package may have a version, as in "pandas<3". rollback undoes the change.
    """
    return _edit("add", **options)


@_command("check", _names(asked_for), _FILES, _YES)
def remove(**options: Any) -> int:
    """Remove packages or applications, with what only they need.

    An application's models and output stay. rollback undoes the change.
    """
    return _edit("remove", **options)


@_command("check", _names(lambda ctx: ["rocm", *asked_for(ctx)]), _ROCM, _YES)
def update(**options: Any) -> int:
    """Get newer packages, applications or ROCm.

    Without names it takes all that you have added. The name rocm stands for the release that suits your card best.
    A change that fails validation is not kept.
    """
    return _edit("update", **options)


@_command(
    "public fleet",
    click.argument("words", nargs=-1, metavar="[FILE or TEXT or -- COMMAND...]", type=click.Path(allow_dash=True)),
    click.option("--yes", "-y", is_flag=True, help="Run the command again without asking. Nothing is kept."),
    click.option("--minutes", type=click.FloatRange(0, 1440), default=10, metavar="N", help="For those runs; 10."),
)
def doctor(**options: Any) -> int:
    """Find the cause of a problem or of an error message.

    The error may also come through a pipe. Doctor only reads, unless you give it the command that fails:
    doctor -- python train.py runs that, checks the installation, and offers to try one change at a time.
    """
    from . import translate

    return translate.doctor(**options)


@_command("check fleet", _YES)
def repair(**options: Any) -> int:
    """Fix what doctor finds, where that is safe, and validate."""
    return _run("repair", **options)


@_command("minutes check fleet", click.argument("words", nargs=-1, metavar="[-- COMMAND...]"), _YES)
def tune(words: Sequence[str], **options: Any) -> int:
    """Try the settings that can make the GPU faster, and keep those that do.

    It times our workloads, or your own program, which it runs many times: tune -- python bench.py
    A setting is kept only if validation still passes. rollback undoes the change.
    """
    from .given import Given

    folder = os.getcwd() if words and not Given.read().has_inventory else None
    return _run("tune", settings={"rocm_tune_command": list(words) or None, "__rocm_tune_folder": folder}, **options)


@_command("check fleet", _YES)
def rollback(**options: Any) -> int:
    """Undo the last change."""
    from . import deleting

    return deleting.rollback(**options)


@_command("fleet", click.argument("file", required=False, type=click.Path()))
def freeze(file: str | None, **options: Any) -> int:
    """Write the whole set-up into one file, for setup --lock on another machine.

    The file is rocm-lock.json by default. The name pylock.toml gives the standard format, for other installers.
    """
    return _run("freeze", settings={"rocm_freeze_file": file}, **options)


@_command(
    "check fleet",
    _YES,
    click.option("--all", "is_all", is_flag=True, help="Every environment, and the changes to the system."),
    click.option("--all-users", is_flag=True, help="The same for every user of the machine. Needs root."),
    click.option("--with-packages", is_flag=True, help="Also if you have installed packages into it yourself."),
)
def uninstall(**options: Any) -> int:
    """Remove an environment, or all that setup has installed. Your own files stay."""
    from . import deleting

    return deleting.uninstall(**options)


@_command("all check fleet", _YES)
def prune(**options: Any) -> int:
    """Show the size of the download cache, and remove what no environment has."""
    from . import deleting

    return deleting.prune(**options)


@_command("version adapt check", click.argument("folder", required=False, type=click.Path()))
def project(folder: str | None, **options: Any) -> int:
    """Make a uv project use the PyTorch for this GPU."""
    from .given import Given

    if folder and not Given.read().has_inventory:
        folder = os.path.abspath(os.path.expanduser(folder))
    return _run("project", settings={"rocm_project_folder": folder}, **options)


@_command(
    "check",
    click.argument("words", nargs=-1, metavar="[SETTING]..."),
    click.option("--all", "is_all", is_flag=True, help="All of them."),
)
def forget(words: Sequence[str], is_all: bool, **options: Any) -> int:
    """Drop settings that setup has saved."""
    names = [name for word in words for name in word.partition("=")[0].replace(",", " ").split()]
    return _run("forget", settings={"__rocm_forget": ["all"] if is_all else names}, **options)


@_command("fleet reports strict")
def report(**options: Any) -> int:
    """Audit many machines, and write a web page and a spreadsheet."""
    return _run("report", **options)


@click.command(cls=PlaybookCommand)
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
def merge(folder: str) -> int:
    """Make one page of the audits in a folder's subfolders."""
    return _run("merge", settings={"rocm_report_dir": os.path.abspath(folder)}, name=None)


@_command("bundle version china proxy fleet")
def collect(**options: Any) -> int:
    """Download once what many machines need, for an install without internet."""
    return _run("collect", **options)


@_command("fleet distro china proxy check")
def bootstrap(**options: Any) -> int:
    """Get WSL ready on many Windows machines. On one machine, use run.ps1."""
    return _run("bootstrap", **options)
