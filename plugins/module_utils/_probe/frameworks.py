"""The probe for the other frameworks: a matrix product and a convolution in fp32, against NumPy in fp64."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import metadata
from typing import Any

from .program import Probe

Array = Any
SHAPES: dict[str, list[tuple[int, ...]]] = {
    "matmul": [(256, 256), (256, 256)],
    "convolution": [(2, 16, 32, 32), (32, 16, 3, 3)],
}
_MIGRAPHX = "MIGraphXExecutionProvider"


class _NumpyProbe(Probe):
    def compute(self, name: str, device: str, inputs: Sequence[Array]) -> Array:
        raise NotImplementedError

    def check_device(self, device: dict[str, Any]) -> None:
        for name in SHAPES:
            self.step(name, partial(self._score, name, device["device"]), device=device["device"], dtype="fp32")

    def check_together(self, devices: list[str]) -> None:
        """Do nothing, since only PyTorch has checks across devices."""

    def _score(self, name: str, device: str) -> float:
        """Run one operation, and return the worst row's RMS error divided by the RMS of NumPy's result."""
        import numpy

        generator = numpy.random.default_rng(0)
        inputs = [generator.standard_normal(shape, dtype="float32") for shape in SHAPES[name]]
        left, right = (each.astype("float64") for each in inputs)
        if name == "matmul":
            expected = left @ right
        else:
            windows = numpy.lib.stride_tricks.sliding_window_view(left, (3, 3), axis=(2, 3))
            expected = numpy.einsum("nchwij,ocij->nohw", windows, right)
        error = self.compute(name, device, inputs) - expected
        return float(numpy.sqrt((error**2).mean(axis=-1).max() / (expected**2).mean()))


def _device(device: str, name: str) -> dict[str, Any]:
    return {"device": device, "name": name, "gfx": None, "dtypes": ["fp32"]}


def _build(module: Any, *, is_rocm: bool) -> dict[str, Any]:
    hip = "present" if is_rocm else None
    return {"version": module.__version__, "hip": hip, "cuda": None, "path": module.__file__, "prefix": sys.prefix}


class TensorFlowProbe(_NumpyProbe):
    def describe_build(self) -> dict[str, Any]:
        import tensorflow as tf

        tf.config.experimental.enable_tensor_float_32_execution(False)
        tf.config.set_soft_device_placement(False)  # or a missing kernel would be made up for by the CPU
        return _build(tf, is_rocm=tf.test.is_built_with_rocm())

    def list_devices(self) -> list[dict[str, Any]]:
        import tensorflow as tf

        for gpu in tf.config.list_physical_devices("GPU"):
            tf.config.experimental.set_memory_growth(gpu, True)  # or it takes all of the memory
        kind = self.kind.upper()
        count = len(tf.config.list_physical_devices(kind))
        return [_device(f"{kind}:{index}", f"{kind} {index}") for index in range(count)]

    def compute(self, name: str, device: str, inputs: Sequence[Array]) -> Array:
        import tensorflow as tf

        left, right = inputs
        with tf.device(device):
            if name == "matmul":
                return tf.matmul(left, right).numpy()
            result = tf.nn.conv2d(left.transpose(0, 2, 3, 1), right.transpose(2, 3, 1, 0), 1, "VALID")
            return result.numpy().transpose(0, 3, 1, 2)


class JaxProbe(_NumpyProbe):
    def describe_build(self) -> dict[str, Any]:
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or it takes most of the memory
        import jax

        names = (str(each.metadata["Name"]).replace("_", "-") for each in metadata.distributions())
        return _build(jax, is_rocm=any(name.startswith("jax-rocm") for name in names))

    def _devices(self) -> list[Any]:
        """Return JAX's devices. Ask for the backend by name, or JAX uses the CPU if its plugin does not load."""
        import jax

        return list(jax.devices("rocm" if self.kind == "gpu" else "cpu"))

    def list_devices(self) -> list[dict[str, Any]]:
        return [_device(f"{self.kind}:{index}", each.device_kind) for index, each in enumerate(self._devices())]

    def compute(self, name: str, device: str, inputs: Sequence[Array]) -> Array:
        import jax

        left, right = jax.device_put(list(inputs), self._devices()[int(device.partition(":")[2])])
        if name == "matmul":
            return jax.device_get(jax.numpy.matmul(left, right, precision="highest"))
        return jax.device_get(jax.lax.conv(left, right, (1, 1), "VALID", precision="highest"))


class OnnxProbe(_NumpyProbe):
    def describe_build(self) -> dict[str, Any]:
        if self.kind == "gpu":
            import migraphx  # noqa: F401  (AMD: first, since it starts the ROCm runtime)

        import onnxruntime

        if self.kind == "gpu":
            import onnxruntime_ep_migraphx as plugin

            for name, path in zip(plugin.get_ep_names(), plugin.get_library_paths(), strict=True):
                onnxruntime.register_execution_provider_library(name, path)
        return _build(onnxruntime, is_rocm=self.kind == "gpu")

    def _devices(self) -> list[Any]:
        import onnxruntime

        wanted = _MIGRAPHX if self.kind == "gpu" else "CPUExecutionProvider"
        return [each for each in onnxruntime.get_ep_devices() if each.ep_name == wanted]

    def list_devices(self) -> list[dict[str, Any]]:
        return [_device(f"{self.kind}:{index}", each.ep_name) for index, each in enumerate(self._devices())]

    def compute(self, name: str, device: str, inputs: Sequence[Array]) -> Array:
        """Run the operation on that device, with no fallback. A provider chosen by name may leave it to the CPU."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.add_provider_for_devices([self._devices()[int(device.partition(":")[2])]], {})
        options.add_session_config_entry("session.disable_cpu_ep_fallback", str(int(self.kind == "gpu")))
        model = _onnx_model("MatMul" if name == "matmul" else "Conv", [each.shape for each in inputs])
        return onnxruntime.InferenceSession(model, options).run(None, dict(zip("ab", inputs, strict=True)))[0]


def _onnx_model(operator: str, shapes: Sequence[Sequence[int]]) -> bytes:
    """Return the bytes of an ONNX model for y = operator(a, b), built here so that the package onnx is not needed."""

    def number(value: int) -> bytes:
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)

    def field(tag: int, value: int | bytes) -> bytes:
        if isinstance(value, int):
            return number(tag << 3) + number(value)
        return number(tag << 3 | 2) + number(len(value)) + value

    def tensor(name: bytes, shape: Sequence[int] = ()) -> bytes:
        dimensions = field(2, b"".join(field(1, field(1, size)) for size in shape)) if shape else b""
        return field(1, name) + field(2, field(1, field(1, 1) + dimensions))  # of type 1, FLOAT

    node = field(1, b"a") + field(1, b"b") + field(2, b"y") + field(4, operator.encode())
    inputs = field(11, tensor(b"a", shapes[0])) + field(11, tensor(b"b", shapes[1]))
    graph = field(1, node) + field(2, b"probe") + inputs + field(12, tensor(b"y"))
    return field(1, 8) + field(7, graph) + field(8, field(2, 13))  # IR version 8, opset 13
