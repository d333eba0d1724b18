"""What the probe costs at a GPU's sizes, on the stand-in device. Its operations are not counted."""

import importlib
import json
import runpy
import sys
import tempfile
import time
import weakref
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]
live, totals = {}, {"device": 0.0, "peak": 0, "depth": 0}


def count(name, result):
    """The storages of the device's tensors that are alive."""
    if (
        isinstance(result, torch.Tensor)
        and (storage := result.untyped_storage()) is not None
        and id(storage) not in live
    ):
        live[id(storage)] = storage.nbytes()
        weakref.finalize(storage, live.pop, id(storage))
        totals["peak"] = max(totals["peak"], sum(live.values()))
    return result


runpy.run_path(str(ROOT / "tests/lab/standins/hip_device.py"))["present"]("2", lambda: [("", "gfx1100")], tamper=count)
device_class = type(torch.ones(1).to("cuda"))
operate = device_class.__torch_function__


def timed(cls, *arguments):
    started, totals["depth"] = time.process_time(), totals["depth"] + 1
    try:
        return operate(*arguments)
    finally:
        totals["depth"] -= 1
        totals["device"] += (time.process_time() - started) * (totals["depth"] == 0)


device_class.__torch_function__ = classmethod(timed)
sys.path.insert(0, str(ROOT / "plugins/module_utils"))
probe = importlib.import_module("_probe.program").Probe
with tempfile.NamedTemporaryFile("r") as events:
    began = time.process_time()
    probe("gpu", events.name).run()
    seconds = time.process_time() - began - totals["device"]
    if errors := [line for line in events if '"error"' in line and "'torchaudio'" not in line]:  # it has none
        sys.exit(errors[0])
print(json.dumps({"seconds": seconds, "gigabytes": totals["peak"] / 1e9}))
