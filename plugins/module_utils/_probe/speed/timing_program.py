"""Times a few operations on each device. The environment's own Python runs this file. It measures and does not judge.

docs/guide/speed.md describes the method.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..program import DTYPES, Checks, Probe

Tensor = Any
MEASURED = ("fp16", "bf16", "thin", "fp32", "memory", "copy", "attention", "convolution")
_WARM_UP, _SAMPLE, _SAMPLES, _FEWEST, _BUDGET = 0.5, 0.1, 9, 3, 2.0  # seconds, and numbers of samples
_SMALL_ABOVE = 0.005  # seconds for a product of 1024: the full sizes would then take minutes


class Timer:
    """The measurements for one device. Each returns the seconds of its samples, and the work of one call."""

    def __init__(self, torch: Any, device: str) -> None:
        self.torch, self.device, self.shrink = torch, device, 8
        self.half = torch.float32 if device == "cpu" else torch.float16  # many CPUs only emulate fp16

    def choose_sizes(self) -> int:
        """Take the full sizes if the device is fast enough for them. Return by how much they are shrunk."""
        matrix = self.random(self.half, 1024, 1024)
        tries = (self.once(partial(self.torch.matmul, matrix, matrix)) for _try in range(9))
        if self.device != "cpu" and min(tries) < _SMALL_ABOVE:
            self.shrink = 1
        return self.shrink

    def random(self, dtype: Any, *shape: int) -> Tensor:
        """Return normal random numbers. On zeros a card draws less power, and seems faster than it is."""
        return self.torch.empty(shape, dtype=dtype).to(self.device).normal_()

    def once(self, work: Callable[[], object], calls: int = 1) -> float:
        self.wait()
        started = time.perf_counter()
        for _call in range(calls):
            work()
        self.wait()
        return (time.perf_counter() - started) / calls

    def wait(self) -> None:
        if self.device != "cpu":
            self.torch.cuda.synchronize()

    def sample(self, work: Callable[[], object], amount: float) -> dict[str, Any]:
        first, spent, calls = self.once(work), 0.0, 1
        while spent < _WARM_UP:  # the clock takes a moment to rise
            each = max(self.once(work, calls), 1e-6)
            spent, calls = spent + each * calls, max(1, min(4 * calls, int(_SAMPLE / each)))
        seconds: list[float] = []
        used = time.process_time()
        while len(seconds) < _FEWEST or (len(seconds) < _SAMPLES and sum(seconds) * calls < _BUDGET):
            seconds.append(self.once(work, calls))
        cores = (time.process_time() - used) / (sum(seconds) * calls)
        return {"first": first, "seconds": seconds, "amount": amount, "cpu_share": cores / self.torch.get_num_threads()}

    def product(self, dtype: Any, rows: int, inner: int, columns: int) -> dict[str, Any]:
        left, right = self.random(dtype, rows, inner), self.random(dtype, inner, columns)
        return self.sample(partial(self.torch.matmul, left, right), 2 * rows * inner * columns)

    def fp16(self) -> dict[str, Any]:
        return self.product(self.torch.float16, *[4096 // self.shrink] * 3)

    def bf16(self) -> dict[str, Any]:
        return self.product(self.torch.bfloat16, *[4096 // self.shrink] * 3)

    def fp32(self) -> dict[str, Any]:
        """Time a product above 4096, where some releases are far slower than below."""
        return self.product(self.torch.float32, *[5120 // self.shrink] * 3)

    def thin(self) -> dict[str, Any]:
        """Time a layer of a language model that writes 16 texts. Its weights are larger than any card's cache."""
        inner, columns = 8192 // self.shrink, 16384 // self.shrink
        rows, weights = self.random(self.half, 16, inner), self.random(self.half, columns, inner)
        found = self.sample(partial(self.torch.nn.functional.linear, rows, weights), 2 * 16 * inner * columns)
        return {**found, "bytes": weights.numel() * weights.element_size()}

    def memory(self) -> dict[str, Any]:
        size = 2**28 if self.shrink == 1 else 2**27
        source, target = (self.torch.ones(size, dtype=self.torch.uint8).to(self.device) for _side in range(2))
        return self.sample(partial(target.copy_, source), 2 * size)  # each byte is read and written

    def copy(self) -> dict[str, Any]:
        source = self.torch.ones(2**26, dtype=self.torch.uint8).pin_memory()
        return self.sample(partial(source.to, self.device), source.numel())

    def attention(self) -> dict[str, Any]:
        cuda, tokens = self.torch.cuda, 4096 // self.shrink
        kernel = Checks(self.torch, self.device, self.half, 0).attention_kernel()
        query = self.random(self.half, 1, 8, tokens, 64)
        if on_gpu := self.device != "cpu":
            cuda.reset_peak_memory_stats()
        found = self.sample(partial(self.torch.nn.functional.scaled_dot_product_attention, query, query, query), tokens)
        return {**found, "kernel": kernel, "peak_bytes": cuda.max_memory_allocated() if on_gpu else None}

    def convolution(self) -> dict[str, Any]:
        side = 256 // self.shrink
        image, weights = self.random(self.half, 1, 256, side, side), self.random(self.half, 256, 256, 3, 3)
        return self.sample(partial(self.torch.nn.functional.conv2d, image, weights, padding=1), side)

    def allocation(self) -> dict[str, Any]:
        """Time tensors that grow, as a language model's cache does. Only tune asks for this."""

        def grow() -> None:
            self.torch.cuda.empty_cache()
            held = seed
            for step in range(1, 33):
                held = held.new_zeros(step * 2**21 // self.shrink)

        seed = self.random(self.half, 1)
        return self.sample(grow, 1)


class Timings(Probe):
    def __init__(self, kind: str, events: str, names: Sequence[str]) -> None:
        super().__init__(kind, events)
        self.names = names
        self.timers: dict[str, Timer] = {}

    def list_devices(self) -> list[dict[str, Any]]:
        import torch

        devices = super().list_devices()
        return [
            each if self.kind == "cpu" else {**each, **_described(torch, index)} for index, each in enumerate(devices)
        ]

    def check_device(self, device: dict[str, Any]) -> None:
        import torch

        timer = self.timers[device["device"]] = Timer(torch, device["device"])
        for name in ("choose_sizes", *self.names) if self.names else ():
            if name != "convolution" and is_due(name, device):
                self._time(timer, name)

    def check_together(self, devices: list[str]) -> None:
        """Time the convolutions last, since a first one can take minutes."""
        for device in devices if "convolution" in self.names else ():
            self._time(self.timers[device], "convolution")

    def _time(self, timer: Timer, name: str) -> None:
        if self.kind == "gpu":
            timer.torch.cuda.set_device(int(timer.device.partition(":")[2]))
        self.step(name, getattr(timer, name), device=timer.device, dtype=name if name in DTYPES else "fp16")


def is_due(name: str, device: dict[str, Any]) -> bool:
    """Tell whether a device can do this measurement."""
    return name in device["dtypes"] if name in DTYPES else not (name == "copy" and device["device"] == "cpu")


def _described(torch: Any, index: int) -> dict[str, Any]:
    """Return what torch knows of a GPU. Older ones know neither its clock nor its place."""
    found = torch.cuda.get_device_properties(index)
    place = [getattr(found, f"pci_{name}_id", -1) for name in ("domain", "bus", "device")]
    free, total = torch.cuda.mem_get_info(index)
    return {
        "address": None if -1 in place else "{:04x}:{:02x}:{:02x}".format(*place),
        "processors": found.multi_processor_count,
        "khz": getattr(found, "clock_rate", None),
        "integrated": bool(found.is_integrated),
        "free_bytes": free,
        "total_bytes": total,
    }
