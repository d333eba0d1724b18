"""Present real CPU PyTorch as a ROCm build with HIP devices. Every number is computed on the CPU."""

import ctypes
import functools
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import types
from importlib import metadata
from pathlib import Path

import torch

PRODUCTS, LARGE = Path("/opt/lab/products"), (4096, 4096)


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


def present(version, find_gpus, has_kernels=lambda gfx: True, tamper=lambda name, result: result):
    """``find_gpus`` returns (name, gfx) pairs or raises. ``tamper`` may spoil the result of any operation."""
    triton, current = triton_in_use(version), {}

    class HipTensor(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, classes, args=(), kwargs=None):
            name = getattr(function, "__name__", "")
            if name == "cpu":
                return args[0].as_subclass(torch.Tensor)
            if any(type(arg) is torch.Tensor and arg.dim() for arg in args):
                raise RuntimeError("Expected all tensors to be on the same device, but found cuda:0 and cpu!")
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
        return tamper("to", tensor.clone().as_subclass(HipTensor))

    def count():
        try:
            return len(find_gpus())
        except RuntimeError:
            return 0

    def properties(index):
        name, gfx = find_gpus()[index]
        return types.SimpleNamespace(name=name, gcnArchName=f"{gfx}:xnack-")

    plain_to, torch.Tensor.to = torch.Tensor.to, to
    torch.__version__, torch.version.hip = version, "7.0.0-stand-in"
    torch.cuda.init = find_gpus
    torch.cuda.device_count = count
    torch.cuda.is_available = lambda: count() > 0
    torch.cuda.get_device_properties = properties
    torch.cuda.set_device = lambda index: None
    torch.cuda.is_bf16_supported = lambda: True
