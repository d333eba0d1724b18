"""AMD's builds of TensorFlow, ONNX Runtime and JAX. All take ROCm from the package rocm, beside AMD's PyTorch."""

from __future__ import annotations

from dataclasses import replace

from .rows import Framework
from .wheels import gfx_names

SDK_LIBRARIES = ("_rocm_sdk_core/lib", "_rocm_sdk_core/lib/rocm_sysdeps/lib", "_rocm_sdk_libraries/lib")
DOWNLOAD_GB, DISK_GB = 2.5, 6.8  # estimates
SDK_DOWNLOAD_GB, SDK_DISK_GB = 1.5, 4.5  # of ROCm alone


def _tensorflow(rocm: str, targets: str, confidence: str) -> Framework:
    """Return a TensorFlow row. Radeons are left out: AMD's 10.1 page contradicts itself, and no user confirms them."""
    return Framework(
        name=f"tensorflow-{rocm}",
        framework="tensorflow",
        rocm=rocm,
        url="https://rocm.frameworks.amd.com/whl-multi-arch/",
        pins=(f"tensorflow-rocm==2.21.0+rocm{rocm}",),
        pythons=("3.12",),
        targets=gfx_names(targets),
        rivals=("tensorflow", "tensorflow-cpu"),
        limits=("numpy<2.6",),  # with 2.6.0, importing it fails at numpy's issubdtype
        source="amd-frameworks",
        confidence=confidence,
    )


def _onnxruntime(rocm: str, migraphx: str, targets: str) -> tuple[Framework, Framework]:
    engine = Framework(
        name=f"migraphx-{rocm}",
        framework="onnxruntime",
        rocm=rocm,
        url="https://stable.repo.amd.com/rocm/migraphx/whl-next/",
        pins=(f"migraphx=={migraphx}+rocm{rocm}", f"migraphx-libs=={migraphx}+rocm{rocm}"),
        pythons=("3.12",),
        targets=gfx_names(f"942 950 1100 1101 1102 1200 1201 {targets}"),
        libraries=("migraphx_libs",),
        source="amd-frameworks",
    )
    return engine, replace(
        engine,
        name=f"onnxruntime-{rocm}",
        url="https://stable.repo.amd.com/rocm/onnxruntime/whl-next/",
        pins=(f"onnxruntime-ep-migraphx==1.0.0+rocm{rocm}", "onnxruntime==1.29.0"),
        libraries=("onnxruntime/capi",),
        fixups=("onnxruntime_link",),
        rivals=("onnxruntime-gpu",),
    )


def _jax(rocm: str, version: str, confidence: str) -> Framework:
    """Return a JAX row. Its four packages need the same version. A jaxlib before 0.11.1 does not know "rocm10"."""
    plugin = (f"jax-rocm10-{part}=={version}+rocm{rocm}" for part in ("plugin", "pjrt"))
    return Framework(
        name=f"jax-{rocm}",
        framework="jax",
        rocm=rocm,
        url="https://stable.repo.amd.com/rocm/whl-next/",
        pins=(*plugin, f"jax=={version}", f"jaxlib=={version}"),
        pythons=("3.12",),
        targets=gfx_names("90a 942 950 1100 1101 1102 1200 1201"),
        source="amd-frameworks",
        confidence=confidence,
    )


FRAMEWORKS = (
    _jax("10.2.0", "0.11.2", "primary"),
    _jax("10.1.0", "0.11.1", "secondary"),
    _tensorflow("10.2.0", "942 950", "inferred"),
    _tensorflow("10.1.0", "942 950", "primary"),
    _tensorflow("10.0.0", "90a 942 950", "primary"),
    *_onnxruntime("10.2.0", "2.19.0", "90a 1150 1151 1152 1153"),
    *_onnxruntime("10.1.0", "2.18.0", "90a 1150 1151 1152 1153"),
    *_onnxruntime("10.0.0", "2.17.0", ""),
)
