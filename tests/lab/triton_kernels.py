"""Compile two kernels in three data types for AMD targets, with whichever real Triton is on the path. It needs no GPU.

Usage: python triton_kernels.py TARGET...   It prints {target: {"kernel dtype": error}} for those that have failed.
"""

import json
import os
import sys
import tempfile

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def outer(a, b, c):
    """As in PyTorch's own kernel for a column times a row, the product is taken in the inputs' type."""
    i = tl.arange(0, 32)
    tl.store(c + i[:, None] * 32 + i[None, :], tl.load(a + i)[:, None] * tl.load(b + i)[None, :])


@triton.jit
def exponentials(a, b, c):
    """As in TRL's loss, the inputs are taken to fp32 first."""
    i = tl.arange(0, 256)
    row = tl.load(a + i).to(tl.float32) * tl.load(b + i).to(tl.float32)
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(c + i, (powers / tl.sum(powers, 0)).to(c.dtype.element_ty))


def error_of(kernel, dtype, target):
    """LLVM ends the process at some errors, so each compilation has its own."""
    with tempfile.TemporaryFile() as log:
        if (child := os.fork()) == 0:
            os.dup2(log.fileno(), 2)
            source = triton.compiler.ASTSource(kernel, dict.fromkeys("abc", f"*{dtype}"))
            triton.compile(source, target=GPUTarget("hip", target, 64 if target.startswith("gfx9") else 32))
            os._exit(0)
        has_failed = os.waitpid(child, 0)[1]
        log.seek(0)
        return has_failed and log.read().decode()


def failures(target):
    tried = ((kernel, dtype) for kernel in (outer, exponentials) for dtype in ("fp32", "fp16", "bf16"))
    return {f"{k.fn.__name__} {dtype}": error for k, dtype in tried if (error := error_of(k, dtype, target))}


print(json.dumps({target: failures(target) for target in sys.argv[1:]}))
