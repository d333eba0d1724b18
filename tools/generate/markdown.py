"""Pieces of a generated page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def notice(source: str) -> str:
    return f"Generated from {source} by ./run generate. Do not edit."
