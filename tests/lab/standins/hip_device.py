"""Present real CPU PyTorch as a ROCm build with HIP devices. Every number is computed on the CPU.

The variable LAB_GPU changes the device. It is JSON: under "" what always holds, and under "NAME=value" what holds with
that variable. Each has values for PACE, or under "wrong" an operation whose results are then off by a tenth.
"""

import ctypes
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
import types
from importlib import metadata
from pathlib import Path

import torch

PRODUCTS, LARGE = Path("/opt/lab/products"), (4096, 4096)
# Made up, near what is published for an RX 7900 XTX: operations or bytes a second, and seconds for a call.
PACE = {
    **{"float16": 70e12, "bfloat16": 70e12, "float32": 9e12, "thin": 600e9, "memory": 800e9, "copy": 24e9},
    **{"fused": 1e-3, "math": 12e-3, "convolution": 1.5e-3, "first_convolution": 0.8, "allocation": 1e-3},
    **{"integrated": 0, "free": 23 * 2**30, "total": 24 * 2**30, "wrong": None},
}
for condition, values in json.loads(os.environ.get("LAB_GPU", "{}")).items():
    if not condition or os.environ.get(condition.partition("=")[0]) == condition.partition("=")[2]:
        PACE.update(values)


class Clock:
    """A program that waits for the device is timing it. From then on, large operations only move a pretend clock."""

    now, has_convolved = None, False

    def start(self):
        if self.now is None:
            self.now, time.perf_counter = 0.0, lambda: self.now

    def has_spent(self, name, args, gfx):
        if self.now is None or not (args and isinstance(args[0], torch.Tensor)):
            return False
        with torch._C.DisableTorchFunctionSubclass():
            large = max((each.numel() for each in args[:2] if isinstance(each, torch.Tensor)), default=0) >= 2**20
            seconds = self.seconds(name, args, gfx) if large or name == "new_zeros" else None
        self.now += seconds or 0
        return seconds is not None

    def seconds(self, name, args, gfx):
        first = args[0]
        if name == "conv2d":
            is_first, self.has_convolved = not self.has_convolved, True
            return PACE["first_convolution" if is_first else "convolution"]
        return {
            "normal_": lambda: 0,
            "matmul": lambda: 2 * first.numel() * args[1].shape[1] / PACE[str(first.dtype).removeprefix("torch.")],
            "linear": lambda: args[1].nbytes / PACE["thin"],
            "copy_": lambda: 2 * first.nbytes / PACE["memory"],
            "to": lambda: first.nbytes / PACE["copy"],
            "scaled_dot_product_attention": lambda: PACE["fused" if has_fused_attention(gfx) else "math"],
            "new_zeros": lambda: PACE["allocation"],
        }.get(name, lambda: None)()


def release(version):
    return tuple(map(int, re.findall("[0-9]+", version)[:2]))


def triton_in_use(version):
    """Return the series of Triton that torch calls in eager mode, as torch/_native decides it; or None."""
    if release(version) < (2, 13) or os.environ.get("TORCH_DISABLE_NATIVE_JIT") == "1":
        return None
    found = [release(each.version) for name in ("triton", "triton-rocm") for each in metadata.distributions(name=name)]
    return next((each for each in found if each >= (3, 6)), None)


def compile_outer_product(triton, gfx, dtype):
    """Fail as the real compilers do. test_real_triton.py holds this function to them."""
    is_gfx10 = gfx.startswith(("gfx101", "gfx103"))
    if gfx == "gfx900" or (gfx == "gfx906" and triton < (3, 8)) or (is_gfx10 and triton >= (3, 9)):
        print(f"error: unsupported target: '{gfx}'", file=sys.stderr)
        raise RuntimeError("PassManager::run failed")
    if is_gfx10 and dtype == "bfloat16":
        print("LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.fdot2.bf16.bf16", file=sys.stderr, flush=True)
        os.abort()


def has_fused_attention(gfx):
    """As AOTriton 0.12 and later: none before gfx11, and for most Radeon cards only on request."""
    is_asked = os.environ.get("TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL") == "1"
    return gfx in "gfx90a gfx942 gfx950 gfx1100 gfx1151 gfx1201".split() or (is_asked and gfx[:5] in ("gfx11", "gfx12"))


@functools.cache
def build_launcher():
    """Triton first builds a small module with the host's compiler. This only has the compiler read the header."""
    compiler = os.environ.get("CC") or shutil.which("gcc") or shutil.which("clang")
    if compiler is None:
        raise RuntimeError("Failed to find C compiler. Please specify via CC environment variable.")
    argv = [compiler, "-fsyntax-only", f"-I{sysconfig.get_path('include')}", "-xc", "-"]
    subprocess.run(argv, input=b"#include <Python.h>\n", check=True)


def is_outer_product(left, right):
    return left.dim() == right.dim() == 3 and left.shape[2] == right.shape[1] == 1


def memory_of(tensor):
    return (ctypes.c_char * tensor.nbytes).from_address(tensor.data_ptr())


def multiply(left, right):
    """In fp32. A large product takes a CPU seconds, so all lab hosts share it, under the hash of its factors."""
    left, right = left.float(), right.float()
    if not (left.shape == right.shape == LARGE and PRODUCTS.is_dir()):
        return torch.matmul(left, right)
    with torch._C.DisableTorchFunctionSubclass():
        factors = left.contiguous(), right.contiguous()
        path = PRODUCTS / "".join(hashlib.sha256(memory_of(each)).hexdigest() for each in factors)
        if not path.exists():
            product, draft = torch.matmul(*factors), PRODUCTS / os.urandom(8).hex()
            draft.write_bytes(memory_of(product))
            draft.chmod(0o644)
            draft.replace(path)
        product = torch.frombuffer(bytearray(path.read_bytes()), dtype=torch.float32)
        return product.view(LARGE).as_subclass(type(left))


def spoil(name, result):
    return result * 1.1 if name == PACE["wrong"] else result


def present(version, find_gpus, has_kernels=lambda gfx: True, tamper=lambda name, result: result):
    """``find_gpus`` returns (name, gfx) pairs or raises. ``tamper`` may spoil the result of any operation."""
    triton, current, clock = triton_in_use(version), {}, Clock()
    tamper = spoil if PACE["wrong"] else tamper

    class HipTensor(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, classes, args=(), kwargs=None):
            name = getattr(function, "__name__", "")
            if name == "cpu":
                return args[0].as_subclass(torch.Tensor)
            if any(type(arg) is torch.Tensor and arg.dim() for arg in args):
                raise RuntimeError("Expected all tensors to be on the same device, but found cuda:0 and cpu!")
            if clock.has_spent(name, args, current["gfx"]):
                return args[0]
            if triton and name in ("bmm", "matmul") and is_outer_product(*args[:2]):
                build_launcher()
                compile_outer_product(triton, current["gfx"], str(args[0].dtype).removeprefix("torch."))
                if current["gfx"].startswith("gfx101") and os.environ.get("AMDGCN_USE_BUFFER_OPS") != "0":
                    return super().__torch_function__(function, classes, args, kwargs) * 0  # reported, not reproduced
            if name == "scaled_dot_product_attention" and not has_fused_attention(current["gfx"]):
                with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):
                    return tamper(name, super().__torch_function__(function, classes, args, kwargs))
            if name == "matmul" and args[0].dtype != torch.float32:  # as a GPU does it, and far faster on a CPU
                product = multiply(*args)
                if current["gfx"].startswith("gfx11"):  # its matrix units: rounding hides this, except at a true 0
                    product.data.add_(-(2.0**-18))
                return product.to(args[0].dtype)
            if name == "matmul" and args[0].shape == args[1].shape == LARGE and PRODUCTS.is_dir():
                return tamper(name, multiply(*args))
            return tamper(name, super().__torch_function__(function, classes, args, kwargs))

    def to(tensor, *args, **kwargs):
        if not (args and str(args[0]).startswith("cuda")):
            return plain_to(tensor, *args, **kwargs)
        _, gfx = find_gpus()[int(str(args[0]).partition(":")[2] or 0)]
        current["gfx"] = gfx
        if not has_kernels(gfx):
            raise RuntimeError("HIP error: device kernel image is invalid\nSearch for `hipErrorInvalidImage'")
        if clock.has_spent("to", [tensor], gfx):
            return tensor.as_subclass(HipTensor)
        return tamper("to", tensor.clone().as_subclass(HipTensor))

    def count():
        try:
            return len(find_gpus())
        except RuntimeError:
            return 0

    def properties(index):
        name, gfx = find_gpus()[index]
        size = {"multi_processor_count": 48, "clock_rate": 2_500_000, "is_integrated": PACE["integrated"]}
        return types.SimpleNamespace(name=name, gcnArchName=f"{gfx}:xnack-", **size)

    plain_to, torch.Tensor.to = torch.Tensor.to, to
    torch.__version__, torch.version.hip = version, "7.0.0-stand-in"
    torch.cuda.init = find_gpus
    torch.cuda.device_count = count
    torch.cuda.is_available = lambda: count() > 0
    torch.cuda.get_device_properties = properties
    torch.cuda.set_device = lambda index: None
    torch.cuda.is_bf16_supported = lambda: True
    torch.cuda.synchronize = clock.start
    torch.cuda.mem_get_info = lambda index: (PACE["free"], PACE["total"])
    torch.cuda.reset_peak_memory_stats = torch.cuda.empty_cache = lambda: None
    torch.cuda.max_memory_allocated = lambda: 2**24 if has_fused_attention(current["gfx"]) else 2**30
    torch.Tensor.pin_memory = lambda tensor: tensor
