"""``torch/__init__.py`` of the stand-in wheels. It fails where the real ones do, and otherwise loads CPU PyTorch."""

import ctypes
import functools
import json
import os
import re
import runpy
import subprocess
import sys
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).parent
INSTALLED = {each.name.replace("_", "-"): each.version for each in metadata.distributions(path=[str(HERE.parent)])}
VERSION = INSTALLED["torch"]
ROCM = VERSION.partition("+rocm")[2]
BRINGS_SDK = (HERE / "with_attention_packs").exists()
SYSTEM_RUNTIME = Path("/opt/rocm/lib/libhsa-runtime64.so.1")
WSL_GPUS = Path("/opt/lab/machine/gpus.json")


def loadable(name):
    try:
        return bool(ctypes.CDLL(name))
    except OSError:
        return False


def reaches_windows():
    if "HSA_OVERRIDE_GFX_VERSION" in os.environ or not os.access("/dev/dxg", os.R_OK | os.W_OK):
        return False
    if BRINGS_SDK:
        return (HERE.parent / "_rocm_sdk_core/lib/librocdxg.so").exists() or loadable("librocdxg.so")
    own = HERE / "lib/libhsa-runtime64.so"
    runtime = own if own.exists() else SYSTEM_RUNTIME
    if runtime.exists() and runtime.read_text() == "wsl":
        return True
    bridged = loadable("librocdxg.so") and os.environ.get("HSA_ENABLE_DXG_DETECTION") == "1"
    return runtime == SYSTEM_RUNTIME and bridged


def ask_the_runtime():
    """AMD's real runtime decides, with this process's groups and variables."""
    libraries = "/opt/lab/rocm/conda/lib:/opt/lab/rocm/debian/usr/lib/x86_64-linux-gnu"
    env = {**os.environ, "LD_PRELOAD": "/opt/lab/rocm/kfd.so", "LD_LIBRARY_PATH": libraries}
    listing = subprocess.run("/opt/lab/rocm/debian/usr/bin/rocminfo", env=env, capture_output=True, text=True).stdout
    return [("Pretend Radeon", gfx) for gfx in re.findall(r"^  Name: +(gfx\w+)", listing, re.MULTILINE)]


def ask_windows():
    return json.loads(WSL_GPUS.read_text()) if reaches_windows() else []


@functools.cache
def find_gpus():
    gpus = ask_windows() if WSL_GPUS.exists() else ask_the_runtime()
    if not gpus:
        raise RuntimeError("No HIP GPUs are available")
    return gpus


def has_kernels(gfx):
    if (HERE / "targets").exists():
        return gfx in (HERE / "targets").read_text().split()
    if not BRINGS_SDK:
        return True
    is_broken = (VERSION, gfx) == ("2.12.0+rocm7.14.0", "gfx90a")
    return holds(f".kpack/{gfx}") and (HERE.parent / f"_rocm_sdk_libraries/.kpack/{gfx}").exists() and not is_broken


def holds(kernels):
    return (HERE / kernels).exists() and (HERE / kernels).read_text() == VERSION


def without_family_pack(name, result):
    """Only fused attention fails then."""
    if name == "scaled_dot_product_attention" and BRINGS_SDK:
        apart = (HERE / "with_attention_packs").read_text().split()
        if any(gfx in apart and has_kernels(gfx) and not holds(f"lib/aotriton.images/{gfx}") for _, gfx in find_gpus()):
            raise RuntimeError("HIP error: invalid argument\nSearch for `hipErrorInvalidValue'")
    return result


if BRINGS_SDK:
    import rocm_sdk

    rocm_sdk.find_libraries("core", "libraries")
for library in ("libatomic.so.1", "libquadmath.so.0") if BRINGS_SDK else ():
    if not loadable(library):
        raise ImportError(f"{library}: cannot open shared object file: No such file or directory")
if ".lw." in VERSION and not loadable("libroctx64.so.4"):
    raise ImportError("libroctx64.so.4: cannot open shared object file: No such file or directory")
if ROCM.startswith("6.") and not (HERE / "targets").exists() and not INSTALLED.get("numpy", "").startswith("1."):
    raise ImportError("A module that was compiled using NumPy 1.x cannot be run in NumPy 2")
if "+rocm" not in INSTALLED.get("torchvision", ""):
    sys.modules["torchvision"] = None
sys.modules["triton"] = None  # the stand-in for it is no use to real PyTorch

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the hosts share few cores, on which more threads only spin
python = "{}.{}".format(*sys.version_info)
for library in ("libtorch_global_deps.so", "libtorch.so"):  # conda's own interpreter would find these by itself
    ctypes.CDLL(f"/opt/lab/torch-{python}/lib/{library}", ctypes.RTLD_GLOBAL)
sys.path.insert(0, f"/opt/lab/torch-{python}/lib/python{python}/site-packages")
del sys.modules["torch"]
present = runpy.run_path(str(HERE / "hip_device.py"))["present"]
present(VERSION.replace(".lw", ""), find_gpus, has_kernels, without_family_pack)
