"""The checks that take several devices. The environment's own Python runs this file too."""

from __future__ import annotations

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import Any

SECONDS = 120
_LENGTH = 2**20


def peer_copy(torch: Any, source: str, target: str) -> float:
    """Copy numbers between two devices, and count those that changed. A bad link gives zeros and no error."""
    sent = torch.randn(_LENGTH, generator=torch.Generator().manual_seed(0))
    return float((sent.to(source, copy=True).to(target, copy=True).cpu() != sent).sum())


def all_reduce(torch: Any, devices: Sequence[str], seconds: float = SECONDS) -> float:
    """Sum a tensor over one process per device, and count the wrong elements. RCCL can hang, hence the time limit."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        arguments = (list(devices), os.path.abspath(folder))
        group = torch.multiprocessing.spawn(_member, arguments, len(devices), join=False, daemon=True)
        deadline = time.monotonic() + seconds
        while not group.join(max(0.0, deadline - time.monotonic())):
            if time.monotonic() >= deadline:
                for process in group.processes:
                    process.kill()
                raise TimeoutError(f"the all-reduce did not finish in {seconds:.0f} seconds")
        return sum(torch.load(os.path.join(folder, str(rank))).item() for rank in range(len(devices))) + 0.0


def _member(rank: int, devices: Sequence[str], folder: str) -> None:
    import torch
    import torch.distributed as group

    if sys.platform == "linux":  # or they look for an address under the host's name
        os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    on_gpu, count = devices[rank] != "cpu", len(devices)
    if on_gpu:
        torch.cuda.set_device(int(devices[rank].partition(":")[2]))
    backend = "nccl" if on_gpu and group.is_nccl_available() else "gloo"  # RCCL goes by that name
    group.init_process_group(
        backend, store=group.FileStore(os.path.join(folder, "store"), count), rank=rank, world_size=count
    )
    pattern = (torch.arange(_LENGTH) % 251).float()
    total = (pattern * (rank + 1)).to(devices[rank])
    group.all_reduce(total)
    torch.save((total.cpu() != pattern * (count * (count + 1) // 2)).sum(), os.path.join(folder, str(rank)))
    group.destroy_process_group()
