"""Compare each card with the others of its model."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...module_utils._base.findings import warning
from .row import Row

SLOW = 0.8  # of the others' median. A guess: the spread of healthy cards has not been measured


@dataclass(frozen=True)
class Card:
    host: str
    tflops: float  # in fp16
    of_peak: float | None
    share: float | None = None  # of the median of the others; None if there is no other

    @property
    def is_slow(self) -> bool:
        return self.share is not None and self.share < SLOW


def by_model(rows: Sequence[Row]) -> dict[str, list[Card]]:
    measured: dict[str, list[Card]] = {}
    for row in rows:
        for each in row.get("figures", ()):
            measured.setdefault(each["model"], []).append(Card(row["host"], each["fp16_tflops"], each["share_of_peak"]))
    return {model: _compared(sorted(cards, key=lambda card: card.tflops)) for model, cards in sorted(measured.items())}


def _compared(cards: Sequence[Card]) -> list[Card]:
    values, found = [card.tflops for card in cards], []
    for place, card in enumerate(cards):
        usual = statistics.median([*values[:place], *values[place + 1 :]] or [0])
        found.append(replace(card, share=card.tflops / usual if usual else None))
    return found


def with_slow_cards(rows: Sequence[Row]) -> list[Row]:
    marked = {row["host"]: row.copy() for row in rows}
    for model, cards in by_model(rows).items():
        for card in (card for card in cards if card.is_slow):
            finding = warning(
                "gpu_slower_than_peers",
                "A card is slower than the others of its model.",
                evidence=f"{model}: {card.tflops:.3g} TFLOPS in fp16, {card.share:.0%} of their median.",
                remedy="Check its cooling, power and slot, and whether another program was using it.",
            )
            row = marked[card.host]
            row["findings"], row["reason"] = [*row["findings"], finding], row["reason"] or finding["summary"]
    return list(marked.values())
