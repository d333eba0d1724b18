"""The catalog, the plan and the stand-in for torch, held to what the real Triton and bitsandbytes can do."""

import json
import os
import re
from collections import defaultdict

import pytest

from plugins.module_utils._catalog.catalog import load
from tests.lab import real_parts
from tests.lab.cache import HERE, STANDINS, sh

CATALOG = load()
PLANNED = defaultdict(set)  # the targets of the builds that come with each series
for _wheels in (each for each in CATALOG.wheels.values() if each.triton not in ("", "main")):
    PLANNED[_wheels.triton] |= set(_wheels.targets)
ONE_OF_EACH_FAMILY = {"gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1201"}
_STAND_IN = """
import os, runpy, sys
compile_outer_product = runpy.run_path(sys.argv[1])["compile_outer_product"]
for target in sys.argv[3:]:
    for dtype, name in (("fp32", "float32"), ("fp16", "float16"), ("bf16", "bfloat16")):
        if os.fork() == 0:
            compile_outer_product(tuple(map(int, sys.argv[2].split("."))), target, name)
            os._exit(0)
        if os.wait()[1]:
            print(target, "outer", dtype, flush=True)
"""
_TARGETS_IN = """
import re, sys, zstandard
data = open(sys.argv[1], "rb").read()
for bundle in re.finditer(b"CCOB", data):
    if (start := data.find(b"\\x28\\xb5\\x2f\\xfd", bundle.start(), bundle.start() + 52)) >= 0:
        head = zstandard.ZstdDecompressor().stream_reader(data[start:]).read(8192)
        print(*(name.decode() for name in re.findall(b"amdhsa--(gfx[0-9a-f]+)", head)))
"""


@pytest.mark.parametrize(
    ("series", "targets"),
    [
        *(pytest.param(series, ONE_OF_EACH_FAMILY, id=f"{series}-families") for series in ("3.8", "3.9")),
        *(pytest.param(series, PLANNED[series], id=series, marks=pytest.mark.long) for series in sorted(PLANNED)),
    ],
)
def test_real_kernels_compile_wherever_the_catalog_does_not_say_otherwise(series, targets, tmp_path):
    """Before 3.5, Triton links with ROCm's own lld, so the last step is left out there."""
    env = {**os.environ, "PYTHONPATH": str(real_parts.triton(series)), "TRITON_CACHE_DIR": str(tmp_path)}
    env |= {"TRITON_HIP_LLD_PATH": "/bin/true"} if series < "3.5" else {}
    found = json.loads(sh(real_parts.python(), HERE / "triton_kernels.py", *targets, env=env))
    row = CATALOG.tritons[series]
    everything = [f"{kernel} {dtype}" for kernel in ("outer", "exponentials") for dtype in ("fp32", "fp16", "bf16")]
    expected = {
        each: everything if each in row.lacks else ["outer bf16"] * (each in row.fails_in_bf16) for each in targets
    }
    assert {target: list(errors) for target, errors in found.items()} == expected
    assert all(CATALOG.gpus[target].lacks_bf16 for target in row.fails_in_bf16)

    if series >= "3.6":  # with which torch calls it by itself
        faked = sh(real_parts.python(), "-c", _STAND_IN, STANDINS / "hip_device.py", series, *targets).splitlines()
        assert set(faked) == {f"{target} {name}" for target in found for name in found[target] if "outer" in name}


@pytest.mark.long
def test_bitsandbytes_has_kernels_for_the_targets_that_fine_tuning_lists():
    """The plan gives it ROCm 7.14 or later on all cards but those that the older builds of PyTorch have."""
    folder = real_parts.bitsandbytes()
    libraries = {re.search(r"rocm(\d+)", path.name)[1]: path for path in folder.glob("bitsandbytes/*_rocm*.so")}
    env = {**os.environ, "PYTHONPATH": str(folder)}
    built = {
        name: set(sh(real_parts.python(), "-c", _TARGETS_IN, path, env=env).split()) for name, path in libraries.items()
    }
    assert built["714"] == built["715"] == set(CATALOG.apps["finetune"].targets)
    for wheels in CATALOG.wheels.values():
        if (name := "".join(wheels.rocm.split(".")[:2])) in built:
            fitting = set(wheels.targets) & set(CATALOG.apps["finetune"].targets)
            assert (wheels.name, fitting - built[name]) == (wheels.name, set())
