"""The fleet's rows as a table for the terminal, a spreadsheet and a page."""

from __future__ import annotations

import csv
import io
import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from ...module_utils._base.findings import some
from ...module_utils._probe.speed.figures import FIGURES, shown
from .._report.stamp import for_people
from . import cards, changes, environments, speed
from .history import Audit
from .row import STATUSES, TEXTS, Row

_REASON_WIDTH = 60
_CHANGES_SHOWN = 12
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_FIGURES = (*FIGURES, "share_of_peak")
_VALUE = re.compile(rf"[0-9.][0-9.,:/e+% -]*([ap]m?|{_MONTH}[0-9 -]*)?|{_MONTH}[ -]?[0-9-]+|true|false", re.IGNORECASE)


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
    lines = [list(map(_printable, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    listing = map(_printable, environments.lines(rows))
    total = ", ".join(f"{count} {STATUSES[status]}" for status, count in counts(rows).items())
    return [*("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines), "", total, *listing]


def news(rows: Sequence[Row], audit: Audit) -> list[str]:
    """Return the lines below the table: what changed since the last audit, and notes on this one."""
    lines, found = [], changes.grouped(rows)
    if found:
        lines += ["", "Changed since the audit before:"]
        lines += [f"  {some(hosts, 4)}: {change}" for change, hosts in found.items()][:_CHANGES_SHOWN]
        lines += [f"  and {len(found) - _CHANGES_SHOWN} more, on the page"] if len(found) > _CHANGES_SHOWN else []
    elif audit["before"] and not audit["gone"]:
        lines.append("Nothing has changed since the audit before.")
    return list(map(_printable, [*lines, *([""] if found else []), *_notes(audit)]))


def _notes(audit: Audit) -> Iterator[str]:
    if audit["check_mode"]:
        yield "This run was in check mode. It is not kept, and the next audit is not compared with it."
    if audit["kept"]:
        yield f"Not in this run, and kept from an earlier audit: {some(audit['kept'], 4)}."
    if audit["gone"]:
        yield f"No longer in the inventory: {some(audit['gone'], 20)}."


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def sheet(rows: Sequence[Row]) -> bytes:
    """Return the rows as CSV. It starts with a byte order mark, or Excel would assume another encoding."""
    stream, lines = io.StringIO(), [_cells(row) for row in rows]
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerows([*map(list, lines[:1]), *(itertools.starmap(_as_text, line.items()) for line in lines)])
    return stream.getvalue().encode("utf-8-sig", "replace")


def _cells(row: Mapping[str, Any]) -> dict[str, str]:
    """Return a row's CSV cells by column name. Add new columns at the end, since programs may count them."""
    own, found = row["cards"], environments.of_row(row)
    lists = {
        **{name: [row[name]] for name in TEXTS},
        "gflops": [f"{each['gflops']:.0f}" for each in row["speeds"]],
        "drift": row["drift"],
        "findings": [each["id"] for each in row["findings"]],
        "time": [row["time"]],
        "playbook": [row["playbook"]],
        "check_mode": [str(row["check_mode"]).lower()],
        "changes": row["changes"],
        "vram_gib": list(map(cards.gib, own)),
        "celsius": ["".join(f"{each['celsius']:.0f}" for each in card["temperatures"][:1]) for card in own],
        **{name: ["" if card[name] is None else str(card[name]) for card in own] for name in cards.COUNTERS},
        **{name: [str(each[name] or "") for each in row.get("figures", ())] for name in _FIGURES},
        "environments": [f"{each['path']} ({each['owner']}, {environments.size(each)})" for each in found],
        "venvs": [f"{venv['path']} ({venv['owner']})" for each in found for venv in each["venvs"]],
    }
    return {name: "; ".join(parts) if any(parts) else "" for name, parts in lists.items()}


def _as_text(column: str, cell: str) -> str:
    """Keep a spreadsheet from running a formula, and from reading the release 7.10 or the host 007 as a number."""
    is_value = column == "host" and _VALUE.fullmatch(cell)
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]|[0-9]+\.[0-9]+$", cell) and column not in _FIGURES
    return ("'" if is_value or is_formula else "") + cell.replace("\0", "")


def page(rows: Sequence[Row], audit: Audit, dated: Sequence[Row] = ()) -> bytes:
    """Return the page. A row shows its own time if it is from an earlier audit, or among ``dated``."""
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"for_people": for_people, "in_words": cards.in_words, "some": some, "shown": shown}
    environment.filters |= {"environments": environments.of_row, "size": environments.size}
    environment.filters |= {"breaks_with": environments.breaks_with}
    template = environment.from_string(Path(__file__).with_name("fleet.html.j2").read_text("utf-8"))
    values = {"rows": rows, "audit": audit, "statuses": STATUSES, "counts": counts(rows), "slow": speed.SLOW}
    values |= {
        "notes": list(_notes(audit)),
        "changes": changes.grouped(rows),
        "kept": {*audit["kept"], *(row["host"] for row in dated)},
    }
    return template.render(**values, models=speed.by_model(rows)).encode("utf-8", "replace")
