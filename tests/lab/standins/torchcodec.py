"""A stand-in for PyPI's torchcodec. It fails where the real one does, and does nothing else."""

import glob
import sys
from importlib import metadata

import torch


def _series(name):
    """The real CPU torch under the stand-in has metadata too, of another version."""
    return tuple(map(int, (torch.__version__ if name == "torch" else metadata.version(name)).split(".")[:2]))


if _series("torchcodec") >= (0, 14):
    raise OSError("libnvrtc.so.13: cannot open shared object file: No such file or directory")
if _series("torchcodec")[1] != _series("torch")[1] and min(_series("torchcodec")[1] - 1, _series("torch")[1]) < 11:
    raise RuntimeError("Could not load libtorchcodec: undefined symbol")
_FOUND = [path for folder in (f"{sys.base_prefix}/lib", "/usr/lib/*") for path in glob.glob(f"{folder}/libavutil.so.*")]
if not any(path.endswith(tuple(f".so.{major}" for major in range(56, 61))) for path in _FOUND):
    raise RuntimeError("Could not load libtorchcodec. Likely causes: 1. FFmpeg is not properly installed")
