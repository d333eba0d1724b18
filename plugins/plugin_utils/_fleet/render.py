"""The fleet's rows as a table for the terminal, a spreadsheet and a page."""

from __future__ import annotations

import csv
import io
import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2

from . import speed
from .row import STATUSES, Row

_COLUMNS = ("host", "status", "reason", "verdict", "gpus", "platform", "driver", "rocm", "torch", "validation")
_REASON_WIDTH = 60


def worst_first(rows: Sequence[Row]) -> list[Row]:
    def natural(name: str) -> list[str]:
        return [part.zfill(12) if part.isdigit() else part for part in re.split("([0-9]+)", name)]

    return sorted(rows, key=lambda row: (list(STATUSES).index(row["status"]), natural(row["host"])))


def counts(rows: Sequence[Row]) -> dict[str, int]:
    found = Counter(row["status"] for row in rows)
    return {status: found[status] for status in STATUSES if found[status]}


def table(rows: Sequence[Row]) -> list[str]:
    lines = [["HOST", "STATUS", "PLATFORM", "GPU", "TORCH", "REASON"]]
    for row in rows:
        targets = ",".join(re.findall(r"\((gfx\w+|unknown)\)", row["gpus"]))
        cells = [row["host"], STATUSES[row["status"]], row["platform"].partition(",")[0], targets, row["torch"]]
        first, *rest = textwrap.wrap(row["reason"], _REASON_WIDTH, max_lines=3, placeholder=" ...") or [""]
        lines += [[*(cell or "-" for cell in cells), first], *([*[""] * len(cells), more] for more in rest)]
    lines = [[re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    total = ", ".join(f"{count} {STATUSES[status]}" for status, count in counts(rows).items())
    return [*("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines), "", total]


def sheet(rows: Sequence[Row]) -> bytes:
    """With a byte order mark, without which Excel takes it for another encoding."""
    stream = io.StringIO()
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow([*_COLUMNS, "gflops", "drift", "findings"])
    for row in rows:
        texts = {name: str(value) for name, value in row.items()}
        lists = (
            [f"{each['gflops']:.0f}" for each in row["speeds"]],
            row["drift"],
            [each["id"] for each in row["findings"]],
        )
        writer.writerow(map(_as_text, (*(texts[name] for name in _COLUMNS), *map("; ".join, lists))))
    return stream.getvalue().encode("utf-8-sig", "replace")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a formula, and read the release 7.10 as the number 7.1."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]|[0-9]+\.[0-9]+$", cell) else cell.replace("\0", "")


def page(rows: Sequence[Row], made: str) -> bytes:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string(Path(__file__).with_name("fleet.html.j2").read_text("utf-8"))
    values = {"rows": rows, "made": made, "statuses": STATUSES, "counts": counts(rows), "slow": speed.SLOW}
    return template.render(**values, models=speed.by_model(rows)).encode("utf-8", "replace")
