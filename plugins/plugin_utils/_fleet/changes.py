"""What has changed on a host from one audit to the next."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .cards import COUNTERS
from .row import STATUSES, Row

_FIELDS = {"platform": "platform", "driver": "driver", "rocm": "ROCm", "torch": "torch"}
_COMES_AND_GOES = ("host_busy",)


def changes(before: Row, reached: Row | None, now: Row) -> Iterator[str]:
    """Yield a host's changes as text. ``reached`` is its last row with facts, so time offline hides nothing."""
    if before["status"] != now["status"]:
        yield f"status: {STATUSES[before['status']]} -> {STATUSES[now['status']]}"
    if reached is None or now["status"] == "unreachable":
        return
    if reached["cards"] or not reached["gpus"]:  # a row from release 0.1.0 has its cards only as text
        yield from _of_cards(reached["cards"], now["cards"])
    yield from _of_texts(reached, now)
    old, new = ({each["id"] for each in row["findings"]}.difference(_COMES_AND_GOES) for row in (reached, now))
    yield from (f"new finding: {name}" for name in sorted(new - old))
    if now["validation"] or not reached["validation"]:
        yield from (f"finding gone: {name}" for name in sorted(old - new))
    elif reached["validation"] != "passed":  # its findings are not gone: nobody has looked
        yield f"validation: {reached['validation']} -> not run"
    if reached["verdict"] == "ready":  # else there was no plan to compare with
        yield from (f"setup would now {step}" for step in now["drift"] if step not in reached["drift"])


def _of_texts(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    fields = {**_FIELDS, "validation": "validation"} if old["validation"] and new["validation"] else _FIELDS
    for field, title in fields.items():
        if old[field] != new[field]:
            yield f"{title}: {old[field] or 'none'} -> {new[field] or 'none'}"


def _of_cards(before: Sequence[Mapping[str, Any]], now: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    old, new = ({f"{card['name']} at {card['place']}": card for card in cards} for cards in (before, now))
    yield from (f"card gone: {card}" for card in old if card not in new)
    yield from (f"new card: {card}" for card in new if card not in old)
    for card in (card for card in new if card in old):
        for field, title in COUNTERS.items():
            was, count = old[card][field], new[card][field]
            if count and count != was:  # a reboot sets them to 0, so a lower count is new too
                yield f"{title} of {card}: {'unknown' if was is None else was} -> {count}"


def grouped(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Return a mapping from each change to the hosts that have it."""
    hosts: dict[str, list[str]] = {}
    for row in rows:
        for change in row["changes"]:
            hosts.setdefault(change, []).append(row["host"])
    return hosts
