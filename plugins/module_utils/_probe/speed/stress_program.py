"""Keeps each device under load, and counts wrong results. The environment's own Python runs this file.

docs/guide/speed.md describes the method.
"""

from __future__ import annotations

import os
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from ..program import DTYPES, LARGE, RESIDUE, Probe, exact_inputs, full_precision

_BLOCK = 2**24  # whole numbers of four bytes
_ROUND, _MEMORY_EVERY = 1.0, 20  # seconds of products between two reports; and rounds between two tests of the memory


class Load:
    def __init__(self, torch: Any, device: Mapping[str, Any], size: int, memory_bytes: int) -> None:
        self.torch, self.device = torch, device["device"]
        left, right, _vectors, _sums = exact_inputs(torch, size)
        self.expected = torch.matmul(left.float(), right.float()).to(self.device)  # whole numbers, so exact
        kinds = [getattr(torch, DTYPES[name]) for name in (["fp32"] if self.device == "cpu" else device["dtypes"])]
        self.factors = [(left.to(kind).to(self.device), right.to(kind).to(self.device)) for kind in kinds]
        self.places = torch.arange(_BLOCK, dtype=torch.int32).to(self.device) * 0x61C88647  # this moves every bit
        self.blocks = [torch.empty_like(self.places) for _block in range(max(memory_bytes // (4 * _BLOCK), 1))]

    def products(self) -> dict[str, int]:
        """Multiply for a second. Return the number of products, and of their elements that are wrong."""
        count, wrong, until = 0, 0, time.monotonic() + _ROUND
        while not count or time.monotonic() < until:
            for left, right in self.factors:
                is_right = (self.torch.matmul(left, right) - self.expected).abs() <= RESIDUE  # false for NaN
                count, wrong = count + 1, wrong + int((~is_right).sum())
        return {"products": count, "wrong_elements": wrong}

    def check(self, turn: int) -> int:
        """Return how many words of the memory differ from what ``fill`` has written in that turn."""
        return sum(int((block != self._pattern(number, turn)).sum()) for number, block in enumerate(self.blocks))

    def fill(self, turn: int) -> None:
        for number, block in enumerate(self.blocks):
            block.copy_(self._pattern(number, turn))

    def _pattern(self, number: int, turn: int) -> Any:
        """Return words that differ from place to place. Every other turn has the opposite bits of the one before."""
        return self.places ^ ((number * 0x9E3779B1 + turn // 2) % 2**31 ^ -(turn % 2))


class Stress(Probe):
    def __init__(self, kind: str, events: str, order: Mapping[str, Any]) -> None:
        """``order`` has the ``seconds``, and the ``memory_bytes`` to test on each device."""
        super().__init__(kind, events)
        self.order, self.watcher = order, os.getppid()
        self.devices: list[dict[str, Any]] = []

    def check_device(self, device: dict[str, Any]) -> None:
        self.devices.append(device)

    def check_together(self, devices: list[str]) -> None:
        """Load all devices at once, as a training does: a weak power supply shows only then."""
        with ThreadPoolExecutor(len(devices) or 1) as pool:
            for each in self.devices:
                pool.submit(self.step, "load", partial(self._load, each), device=each["device"], dtype="fp16")

    def _load(self, device: dict[str, Any]) -> bool:
        import torch

        name = device["device"]
        full_precision(torch)
        if self.kind == "gpu":
            torch.cuda.set_device(int(name.partition(":")[2]))
        load = Load(torch, device, LARGE[self.kind], self.order["memory_bytes"][name])
        until, turn = time.monotonic() + self.order["seconds"], 0
        while turn < 2 or time.monotonic() < until:  # two turns set each bit both ways
            load.fill(turn)
            for _round in range(_MEMORY_EVERY):
                if os.getppid() != self.watcher:  # as after a closed terminal
                    raise RuntimeError("Nobody is watching the temperature any more.")
                self.emit("round", device=name, **load.products())
                if time.monotonic() >= until:
                    break
            self.emit("round", device=name, wrong_words=load.check(turn), bytes=len(load.blocks) * 4 * _BLOCK)
            turn += 1
        return True
