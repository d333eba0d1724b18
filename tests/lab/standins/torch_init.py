"""``torch/__init__.py`` of the stand-in wheels. It fails where the real ones do, and otherwise loads CPU PyTorch."""

import ctypes
import json
import os
import runpy
import sys
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).parent
INSTALLED = {each.name.replace("_", "-"): each.version for each in metadata.distributions(path=[str(HERE.parent)])}
VERSION = INSTALLED["torch"]
ROCM = VERSION.partition("+rocm")[2]
BRINGS_SDK = "rocm-sdk-core" in INSTALLED
SYSTEM_RUNTIME = Path("/opt/rocm/lib/libhsa-runtime64.so.1")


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


def find_gpus():
    gpus = json.loads(Path("/opt/lab/machine/gpus.json").read_text())
    if not (gpus and reaches_windows()):
        raise RuntimeError("No HIP GPUs are available")
    return gpus


def has_kernels(gfx):
    return not BRINGS_SDK or INSTALLED.get(f"amd-torch-device-{gfx}") == VERSION


for library in ("libatomic.so.1", "libquadmath.so.0") if BRINGS_SDK else ():
    if not loadable(library):
        raise ImportError(f"{library}: cannot open shared object file: No such file or directory")
if ".lw." in VERSION and not SYSTEM_RUNTIME.exists():
    raise ImportError("libroctx64.so.4: cannot open shared object file: No such file or directory")
if ROCM.startswith("6.") and not INSTALLED.get("numpy", "").startswith("1."):
    raise ImportError("A module that was compiled using NumPy 1.x cannot be run in NumPy 2")
if "+rocm" not in INSTALLED.get("torchvision", ""):
    sys.modules["torchvision"] = None
sys.modules["triton"] = None  # the stand-in for it is no use to real PyTorch

python = "{}.{}".format(*sys.version_info)
for library in ("libtorch_global_deps.so", "libtorch.so"):  # conda's own interpreter would find these by itself
    ctypes.CDLL(f"/opt/lab/torch-{python}/lib/{library}", ctypes.RTLD_GLOBAL)
sys.path.insert(0, f"/opt/lab/torch-{python}/lib/python{python}/site-packages")
del sys.modules["torch"]
runpy.run_path(str(HERE / "hip_device.py"))["present"](VERSION.replace(".lw", ""), find_gpus, has_kernels)
