"""Print for a person, and ask."""

from __future__ import annotations

import os

import click

from ..plugin_utils._request.wording import for_user


def is_interactive() -> bool:
    return os.isatty(0) and os.isatty(2)


def show(text: str) -> None:
    """Print a result."""
    click.echo(for_user(text), color=_colour())


def say(text: str) -> None:
    """Print a remark, where it does not get into a pipe."""
    click.echo(for_user(text), err=True, color=_colour())


def _colour() -> bool | None:
    return False if os.environ.get("NO_COLOR") else None  # None leaves it to click, which looks for a terminal


def row(label: str, text: str, colour: str | None = None) -> str:
    return click.style(f"{label:13}", fg=colour, reset=bool(colour)) + text


def confirm(question: str, *, default: bool) -> bool:
    return click.confirm(for_user(question), default=default, err=True)
