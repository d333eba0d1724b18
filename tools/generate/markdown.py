"""Pieces of a generated page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..launcher.workspace import CHECKOUT

_END = "<!-- End of the generated part. -->\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def notice(source: str) -> str:
    return f"Generated from {source} by ./run generate. Do not edit."


def with_part(page: str, source: str, text: str) -> dict[str, str]:
    """Return a hand-written page, keyed by its path, with ``text`` in place of its generated part."""
    before, after = re.split(f"<!-- Generated from .*{_END}", (CHECKOUT / page).read_text("utf-8"), flags=re.DOTALL)
    return {page: f"{before}<!-- {notice(source)} -->\n{text}\n{_END}{after}"}
