"""The probe: computes on a device and scores each result against the CPU in fp64.

This file is run by the environment's own Python, so it stands alone. It measures and does not judge: every event is
appended at once to a file of JSON lines, which survives a crash, a hang and whatever the libraries print.
The methods are described in docs/validation.md.
"""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

Tensor = Any
DTYPES = {"fp32": "float32", "fp16": "float16", "bf16": "bfloat16"}
TILE = 16
# Above 512, where a broken WSL bridge hangs. Half precision is too slow on many CPUs for the full size.
LARGE = {"gpu": 4096, "cpu": 640}


def tile_score(result: Tensor, reference: Tensor) -> float:
    """The worst tile's RMS error, over the larger of that tile's and the whole reference's RMS."""

    def tiles(tensor: Tensor) -> Tensor:
        width = tensor.shape[-1] if tensor.dim() > 1 and tensor.shape[-1] % TILE == 0 else TILE
        return tensor.reshape(-1, TILE, width // TILE, TILE).pow(2).mean(dim=(1, 3)).sqrt()

    if result.shape != reference.shape:
        return math.inf
    scale = tiles(reference).clamp(min=reference.pow(2).mean().sqrt().item())
    return float((tiles(result - reference) / scale).max())


class Checks:
    """The measurements for one device and one dtype. Each returns an error, where 0 is perfect."""

    def __init__(self, torch: Any, device: str, dtype: Any, size: int) -> None:
        self.torch, self.device, self.dtype, self.size = torch, device, dtype, size
        self.functional = torch.nn.functional
        self.generator = torch.Generator().manual_seed(0)

    def all(self) -> Iterator[tuple[str, Callable[[], float]]]:
        functional = self.functional
        operations: dict[str, tuple[Callable[..., Tensor], Sequence[Sequence[int]]]] = {
            "matmul": (self.torch.matmul, [(256, 256), (256, 256)]),
            "linear": (functional.linear, [(256, 256), (256, 256), (256,)]),
            "convolution": (partial(functional.conv2d, padding=1), [(2, 16, 32, 32), (32, 16, 3, 3)]),
            "attention": (partial(functional.scaled_dot_product_attention, is_causal=True), [(2, 4, 128, 64)] * 3),
        }
        yield "copy", self.copy
        for name, (operation, shapes) in operations.items():
            yield name, partial(self.forward, operation, shapes)
            yield f"{name}_backward", partial(self.backward, operation, shapes)
        yield "matmul_large", self.matmul_large
        yield "matmul_exact", self.matmul_exact

    def normal(self, *shape: int) -> Tensor:
        """Rounded to the dtype first, so that the reference starts from the very same numbers."""
        return self.torch.randn(*shape, generator=self.generator).to(self.dtype)

    def signs(self, *shape: int) -> Tensor:
        return self.torch.randint(0, 2, shape, generator=self.generator, dtype=self.torch.int8) * 2 - 1

    def put(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.dtype).to(self.device, copy=True)

    def copy(self) -> float:
        """The number of elements that came back changed."""
        sent = self.normal(1024, 1024)
        return float((self.put(sent).cpu() != sent).sum())

    def forward(self, operation: Callable[..., Tensor], shapes: Sequence[Sequence[int]]) -> float:
        inputs = [self.normal(*shape) for shape in shapes]
        result = operation(*map(self.put, inputs)).cpu().double()
        return tile_score(result, operation(*(tensor.double() for tensor in inputs)))

    def backward(self, operation: Callable[..., Tensor], shapes: Sequence[Sequence[int]]) -> float:
        inputs = [self.normal(*shape) for shape in shapes]
        exact = [tensor.double().requires_grad_() for tensor in inputs]
        output = operation(*exact)
        weights = self.normal(*output.shape)
        expected = self.torch.autograd.grad(output, exact, weights.double())
        placed = [self.put(tensor).requires_grad_() for tensor in inputs]
        found = self.torch.autograd.grad(operation(*placed), placed, self.put(weights))
        scores = [tile_score(one.cpu().double(), other) for one, other in zip(found, expected)]  # noqa: B905
        return math.nan if any(map(math.isnan, scores)) else max(scores)

    def products(self, left: Tensor, right: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """(A B) X with the product from the device, and A (B X), which is cheap to get on the CPU."""

        def times(matrix: Tensor, others: Tensor) -> Tensor:
            """In strips, which stay in the CPU's cache."""
            return self.torch.cat([strip.double() @ others for strip in matrix.split(64)])

        product = self.torch.matmul(self.put(left), self.put(right)).cpu()
        return times(product, vectors.double()), times(left, times(right, vectors.double()))

    def matmul_large(self) -> float:
        """The worst row's RMS error over the reference's RMS."""
        size = self.size
        found, expected = self.products(self.normal(size, size), self.normal(size, size), self.signs(size, 8))
        return float((found - expected).pow(2).mean(dim=1).sqrt().max() / expected.pow(2).mean().sqrt())

    def matmul_exact(self) -> float:
        """The number of wrong rows. No partial sum leaves +-256, so even bf16 must be exact, in any order."""
        torch, size = self.torch, self.size
        columns = torch.randint(0, size, (size, 256), generator=self.generator)
        left = torch.zeros(size, size, dtype=torch.int8).scatter_(1, columns, self.signs(size, 256))
        vectors = torch.randint(1, 2**20, (size, 2), generator=self.generator)
        found, expected = self.products(left, self.signs(size, size), vectors)
        return float((found != expected).any(dim=1).sum())

    def torchvision_nms(self) -> float:
        """The number of boxes kept or dropped wrongly. A torchvision built for another torch fails here."""
        from torchvision.ops import nms

        # Fifty pairs far apart; the boxes of a pair overlap, and the second has the better score.
        corners = [20.0 * (n // 2) + n % 2 for n in range(100)]
        boxes = self.torch.tensor([[x, 0, x + 10, 10] for x in corners])
        kept = nms(self.put(boxes), self.put(self.torch.arange(100)), 0.5).cpu().tolist()
        return float(len(set(kept) ^ set(range(1, 100, 2))))

    def torchvision_roi_align(self) -> float:
        from torchvision.ops import roi_align

        image, regions = self.normal(1, 16, 64, 64), self.torch.tensor([[0, 4, 4, 36, 52], [0, 16, 8, 60, 40]])
        result = roi_align(self.put(image), self.put(regions), TILE).cpu().double()
        return tile_score(result, roi_align(image.double(), regions.double(), TILE))

    def training(self) -> float:
        """The last epoch's loss over the first's, in learning which quarter of an image is bright."""
        torch, nn, kind = self.torch, self.torch.nn, self.device.partition(":")[0]
        torch.manual_seed(0)
        labels, images = torch.arange(512) % 4, torch.randn(512, 1, 16, 16)
        for image, label in zip(images, labels.tolist()):  # noqa: B905
            image[0, label // 2 * 8 :][:8, label % 2 * 8 :][:, :8] += 1
        data = torch.utils.data.TensorDataset(images, labels)
        loader = torch.utils.data.DataLoader(data, batch_size=32, num_workers=2, persistent_workers=True)
        layers = (nn.Conv2d(1, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten())
        model = nn.Sequential(*layers, nn.Linear(128, 4)).to(self.device)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.02)
        make_scaler = getattr(torch.amp, "GradScaler", None) or torch.cuda.amp.GradScaler  # from torch 2.3
        scaler, losses = make_scaler(enabled=kind == "cuda", init_scale=256.0), [0.0] * 4
        for epoch in range(len(losses)):
            for batch, answers in loader:
                optimizer.zero_grad()
                with torch.autocast(kind, self.dtype):
                    loss = self.functional.cross_entropy(model(batch.to(self.device)), answers.to(self.device))
                scaler.scale(loss).backward()
                scaler.step(optimizer)
                scaler.update()
                losses[epoch] += loss.item()
        return losses[-1] / losses[0]

    def gflops(self, device: str) -> float:
        """The best of three products, after one that warms up."""
        size = min(self.size, 1024 if device == "cpu" else 2048)
        matrix, seconds = self.normal(size, size).to(device), []
        for _ in range(4):
            started = time.perf_counter()
            self.torch.matmul(matrix, matrix)[0, 0].item()  # reading the result waits for the device
            seconds.append(time.perf_counter() - started)
        return round(2 * size**3 / min(seconds[1:]) / 1e9, 1)


class Probe:
    def __init__(self, kind: str, events: str, deep: bool = False) -> None:
        self.kind, self.events, self.deep = kind, events, deep

    def emit(self, event: str, **fields: Any) -> None:
        with open(self.events, "a", encoding="utf-8") as stream:
            stream.write(json.dumps({"event": event, **fields}) + "\n")

    def step(self, name: str, work: Callable[[], Any], **labels: Any) -> Any:
        """Announce a step, so that a crash can be placed, and record its value or its exception."""
        self.emit("begin", name=name, **labels)
        try:
            value = work()
        except Exception as error:
            self.emit("step", name=name, error=f"{type(error).__name__}: {error}"[:1500], **labels)
            return None
        self.emit("step", name=name, value=value, **labels)
        return value

    def run(self) -> None:
        build = self.step("import", self.describe_build)
        if build and (self.kind == "cpu" or build["hip"]):
            for device in self.step("devices", self.list_devices) or []:
                self.check_device(device)
        self.emit("end")

    def describe_build(self) -> dict[str, Any]:
        return _describe_build()

    def list_devices(self) -> list[dict[str, Any]]:
        return _list_devices(self.kind)

    def check_device(self, device: dict[str, Any]) -> None:
        import torch

        for label in device["dtypes"]:
            checks = Checks(torch, device["device"], getattr(torch, DTYPES[label]), LARGE[self.kind])
            step = partial(self.step, device=device["device"], dtype=label)
            for name, check in checks.all():
                if step(name, check) is None and name == "copy":
                    return  # nothing else can work
            if label == "fp32":
                step("torchvision_nms", checks.torchvision_nms)
                step("torchvision_roi_align", checks.torchvision_roi_align)
                step("speed", partial(_speeds, checks))
            if self.deep and label == ("bf16" if self.kind == "cpu" else "fp16"):  # what autocast uses there
                step("training", checks.training)


def _speeds(checks: Checks) -> dict[str, float]:
    return {device: checks.gflops(device) for device in dict.fromkeys((checks.device, "cpu"))}


def _describe_build() -> dict[str, Any]:
    import torch

    # Both would add errors that are no fault of the device.
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    return {
        "version": str(torch.__version__),
        "hip": torch.version.hip or ("ZLUDA" if "_gfxlab_rocm_zluda" in sys.modules else None),
        "cuda": torch.version.cuda,
        "path": torch.__file__,
        "prefix": sys.prefix,
    }


def _list_devices(kind: str) -> list[dict[str, Any]]:
    import torch

    if kind == "cpu":
        return [{"device": "cpu", "name": "CPU", "gfx": None, "dtypes": list(DTYPES)}]
    torch.cuda.init()  # raises with the reason, where is_available() only says False
    devices = []
    for index in range(torch.cuda.device_count()):
        torch.cuda.set_device(index)
        properties = torch.cuda.get_device_properties(index)
        dtypes = [label for label in DTYPES if label != "bf16" or torch.cuda.is_bf16_supported()]
        gfx = getattr(properties, "gcnArchName", "").partition(":")[0] if torch.version.hip else None
        devices.append({"device": f"cuda:{index}", "name": properties.name, "gfx": gfx or None, "dtypes": dtypes})
    return devices
