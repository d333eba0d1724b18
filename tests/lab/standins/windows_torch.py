"""``torch/__init__.py`` of the stand-in wheels for Windows. It has settings and no GPU, and cannot compute."""

from importlib import metadata
from types import SimpleNamespace

__version__ = metadata.version("torch")
if "+rocm" in __version__:
    import rocm_sdk

    rocm_sdk.find_libraries("core", "libraries")
version = SimpleNamespace(hip="7" if "+rocm" in __version__ else None, cuda="11.8" if "+cu" in __version__ else None)
kernels = {}
switches = {
    f"enable_{name}_sdp": lambda on, name=name: kernels.update({name: on})
    for name in ("flash", "mem_efficient", "math")
}
backends = SimpleNamespace(
    cudnn=SimpleNamespace(enabled=True), cuda=SimpleNamespace(matmul=SimpleNamespace(), **switches)
)


def _no_gpu():
    raise RuntimeError(f"No HIP GPUs are available to {__file__}")


cuda = SimpleNamespace(init=_no_gpu)
