"""The probe: computes on a device and scores each result against the CPU in fp64.

The environment's own Python runs this file, with checks.py and operations.py. It measures and does not judge: every
event is appended at once to a file of JSON lines, which survives a crash, a hang and whatever the libraries print.
The methods are described in docs/reference/validation.md.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import sys
import time
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from .checks import AUDIO, Check, Depth, Order, Single, Whole, for_dtype, together
from .together import all_reduce, peer_copy

Tensor = Any
DTYPES = {"fp32": "float32", "fp16": "float16", "bf16": "bfloat16"}
TILE = 16
# Above 512, where a broken WSL bridge hangs. Half precision is too slow on many CPUs for the full size.
LARGE = {"gpu": 4096, "cpu": 640}
# gfx11's matrix units lose a last place of the partial sums, which shows where the true result is 0.
RESIDUE = 2**-6
_DRAWS = 2**14
_OF_ROCM = ("HSA_", "ROCR_", "HIP_", "CUDA_", "GPU_", "TORCH_ROCM_")


def tile_score(result: Tensor, reference: Tensor) -> float:
    """Return the worst tile's RMS error, divided by the larger of that tile's and the whole reference's RMS."""

    def tiles(tensor: Tensor) -> Tensor:
        width = tensor.shape[-1] if tensor.dim() > 1 and tensor.shape[-1] % TILE == 0 else TILE
        size = math.ceil(tensor.numel() / (TILE * width)) * TILE * width
        filled = tensor.flatten().repeat(math.ceil(size / tensor.numel()))[:size]  # zeros would thin an error out
        return filled.reshape(-1, TILE, width // TILE, TILE).pow(2).mean(dim=(1, 3)).sqrt()

    if result.shape != reference.shape:
        return math.inf
    scale = tiles(reference).clamp(min=reference.pow(2).mean().sqrt().item())
    return float((tiles(result - reference) / scale).max())


def changed(result: Tensor, reference: Tensor) -> float:
    """Return the number of elements that differ."""
    return float((result != reference).sum() if result.shape == reference.shape else max(reference.numel(), 1))


def worst(scores: Iterable[float]) -> float:
    return max(scores, key=lambda score: math.inf if math.isnan(score) else score)


def _listed(results: Any) -> list[Tensor]:
    return list(results) if isinstance(results, (list, tuple)) else [results]


def _signs(torch: Any, generator: Any, *shape: int) -> Tensor:
    return torch.randint(0, 2, shape, generator=generator, dtype=torch.int8) * 2 - 1


def _times(torch: Any, matrix: Tensor, vectors: Tensor) -> Tensor:
    """Multiply a matrix by vectors in fp64. Work in strips of rows, which stay in the CPU's cache."""
    return torch.cat([strip.double() @ vectors for strip in matrix.split(64)])


@lru_cache(maxsize=1)
def _large_inputs(torch: Any, size: int) -> tuple[Tensor, Tensor, Tensor]:
    """Return two random matrices and test vectors. They are cached, since making them takes longer than the check."""
    generator = torch.Generator().manual_seed(0)
    left, right = torch.randn(2, size, size, generator=generator)
    return left, right, _signs(torch, generator, size, 8).double()


@lru_cache(maxsize=1)
def exact_inputs(torch: Any, size: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Return whole-number A, B, X and A (B X). Partial sums of A B stay within +-256, so even bf16 is exact."""
    generator = torch.Generator().manual_seed(0)
    columns = torch.randint(0, size, (size, 256), generator=generator)
    left = torch.zeros(size, size, dtype=torch.int8).scatter_(1, columns, _signs(torch, generator, size, 256))
    right = _signs(torch, generator, size, size)
    vectors = torch.randint(1, 2**20, (size, 2), generator=generator).double()
    return left, right, vectors, _times(torch, left, _times(torch, right, vectors))


class Checks:
    """The measurements for one device and one dtype. Each returns an error, where 0 is perfect."""

    def __init__(self, torch: Any, device: str, dtype: Any, size: int) -> None:
        self.torch, self.device, self.dtype, self.size = torch, device, dtype, size
        self.functional = torch.nn.functional
        self.generator = torch.Generator()

    def measure(self, name: str, check: Check) -> float:
        self.generator.manual_seed(0)
        self.torch.manual_seed(0)
        try:
            if check.operation is None:
                score: float = getattr(self, name)()
            else:
                score = (self.forward if name == check.name else self.backward)(check.operation, check)
        except Exception:
            with contextlib.suppress(Exception):
                self.settle()
            raise
        self.settle()
        return score

    def settle(self) -> None:
        """Run a tiny kernel, so that a failed launch raises in this check. Only the next launch reports a failure."""
        (self.put(self.torch.ones(1)) + 1).cpu()

    def normal(self, *shape: int) -> Tensor:
        """Return normal random numbers, rounded to the dtype so that the reference starts from the same numbers."""
        return self.torch.randn(*shape, generator=self.generator).to(self.dtype)

    def make(self, kind: Any) -> Tensor:
        if isinstance(kind, Whole):
            return self.torch.randint(0, kind.below, kind.shape, generator=self.generator)
        if isinstance(kind, Order):
            return self.torch.randperm(kind.length, generator=self.generator)
        return self.normal(*kind).float() if isinstance(kind, Single) else self.normal(*kind)

    def put(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.dtype).to(self.device, copy=True)

    def fetch(self, tensor: Tensor) -> Tensor:
        tensor = tensor.detach().cpu()
        return (self.torch.view_as_real(tensor) if tensor.is_complex() else tensor).double()

    def both(self, check: Check) -> tuple[list[Tensor], list[Tensor]]:
        """Return the check's inputs twice: on the device, and on the CPU in fp64."""
        inputs = [self.make(kind) for kind in check.inputs]
        exact = [each.double() if each.is_floating_point() else each for each in inputs]
        return [each.to(self.device, copy=True) for each in inputs], exact

    def compare(self, check: Check, found: list[Tensor], expected: list[Tensor]) -> float:
        score = changed if check.score == "exact" else tile_score
        return worst(score(self.fetch(found[n]), self.fetch(each)) for n, each in enumerate(expected))

    def forward(self, operation: Callable[..., Any], check: Check) -> float:
        found, expected = (_listed(operation(self.torch, *inputs)) for inputs in self.both(check))
        return self.compare(check, found, expected)

    def backward(self, operation: Callable[..., Any], check: Check) -> float:
        placed, exact = self.both(check)
        moving = [[each.requires_grad_() for each in inputs if each.is_floating_point()] for inputs in (placed, exact)]
        outputs = _listed(operation(self.torch, *exact))
        weights = [self.normal(each.numel()).reshape(each.shape) for each in outputs]
        expected = self.torch.autograd.grad(outputs, moving[1], [each.double() for each in weights])
        sent = [self.put(each.flatten()).reshape(each.shape) for each in weights]
        found = self.torch.autograd.grad(_listed(operation(self.torch, *placed)), moving[0], sent)
        return self.compare(check, found, expected)

    def copy(self) -> float:
        sent = self.normal(1024, 1024)
        return changed(self.put(sent).cpu(), sent)

    def matmul_large(self) -> float:
        """Compute A B on the device. Return the worst row's relative RMS error of (A B) X against A (B X)."""
        torch, (left, right, vectors) = self.torch, _large_inputs(self.torch, self.size)
        left, right = left.to(self.dtype), right.to(self.dtype)
        found = _times(torch, torch.matmul(self.put(left), self.put(right)).cpu(), vectors)
        expected = _times(torch, left, _times(torch, right, vectors))
        return float((found - expected).pow(2).mean(dim=1).sqrt().max() / expected.pow(2).mean().sqrt())

    def matmul_exact(self) -> float:
        """Multiply two matrices of whole numbers, and return how many rows have a wrong element."""
        torch, (left, right, vectors, expected) = self.torch, exact_inputs(self.torch, self.size)
        sums, is_near = [], []
        for strip in torch.matmul(self.put(left), self.put(right)).cpu().split(64):
            whole = strip.float().round()
            sums.append(whole.double() @ vectors)
            is_near.append((strip - whole).abs().amax(dim=1) <= RESIDUE)  # false for NaN
        return float(((torch.cat(sums) != expected).any(dim=1) | ~torch.cat(is_near)).sum())

    def random(self) -> float:
        """Draw random numbers, and return how far the worst of several statistics is off, in standard errors."""
        torch, ones = self.torch, self.put(self.torch.ones(_DRAWS))
        first, second = (self.fetch(torch.randn_like(ones)) for _round in range(2))
        uniform = self.fetch(torch.rand_like(ones.float()))  # rounding would shift the mean
        kept = self.fetch(self.functional.dropout(ones, 0.5))
        # Each has a mean of 0 and a variance of 1.
        samples = [first, (first**2 - 1) / 2**0.5, first * second, first * first.roll(1)]
        samples += [kept - 1, (kept - 1) * (kept.roll(1) - 1)]
        samples += [(uniform - 0.5) * 12**0.5, ((uniform - 0.5) ** 2 - 1 / 12) * 180**0.5]
        return worst(abs(float(each.mean())) * _DRAWS**0.5 for each in samples)

    def multinomial(self) -> float:
        """Draw from four tokens, once a row and many times. Return the worst count's error, in standard errors."""
        torch, chances = self.torch, self.torch.tensor([0.1, 0.2, 0.3, 0.4])
        once = torch.multinomial(self.put(chances.repeat(_DRAWS, 1)), 1)
        many = torch.multinomial(self.put(chances), _DRAWS, replacement=True)
        counts = [(each.cpu().reshape(-1, 1) == torch.arange(4)).sum(dim=0) for each in (once, many)]
        errors = (torch.stack(counts) - _DRAWS * chances) / (_DRAWS * chances * (1 - chances)).sqrt()
        return float(errors.abs().max())

    def torchvision_nms(self) -> float:
        """Return how many boxes nms keeps or drops wrongly. A torchvision built for another torch fails here."""
        import torchvision

        # Fifty pairs far apart; the boxes of a pair overlap, and the second has the better score.
        corners = [20.0 * (n // 2) + n % 2 for n in range(100)]
        boxes = self.torch.tensor([[x, 0, x + 10, 10] for x in corners])
        kept = torchvision.ops.nms(self.put(boxes), self.put(self.torch.arange(100)), 0.5).cpu().tolist()
        return float(len(set(kept) ^ set(range(1, 100, 2))))

    def torchvision_roi_align(self) -> float:
        import torchvision

        image, regions = self.normal(1, 16, 64, 64), self.torch.tensor([[0, 4, 4, 36, 52], [0, 16, 8, 60, 40]])
        result = torchvision.ops.roi_align(self.put(image), self.put(regions), TILE).cpu().double()
        return tile_score(result, torchvision.ops.roi_align(image.double(), regions.double(), TILE))

    def training(self) -> float:
        """Train a small network to find an image's bright quarter. Return the last epoch's loss over the first's."""
        torch, nn, kind = self.torch, self.torch.nn, self.device.partition(":")[0]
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

    def attention_kernel(self) -> str:
        """Return the kernel that attention uses, "fused" or "math", from what autograd records for one call."""
        query = self.put(self.normal(1, 2, 128, 64)).requires_grad_()
        nodes = [self.functional.scaled_dot_product_attention(query, query, query, is_causal=True).grad_fn]
        self.settle()
        for node in nodes:
            nodes += [each for each, _place in node.next_functions if each and each not in nodes]
        return "fused" if any("Attention" in node.name() for node in nodes) else "math"

    def gflops(self, device: str) -> float:
        """Return the speed in GFLOPS of the fastest of three matrix products, after one that warms up."""
        size = min(self.size, 1024 if device == "cpu" else 2048)
        matrix, seconds = self.normal(size, size).to(device), []
        for _round in range(4):
            started = time.perf_counter()
            self.torch.matmul(matrix, matrix)[0, 0].item()  # reading the result waits for the device
            seconds.append(time.perf_counter() - started)
        return round(2 * size**3 / min(seconds[1:]) / 1e9, 1)


class Probe:
    def __init__(self, kind: str, events: str, depth: Depth = "normal") -> None:
        self.kind, self.events, self.depth = kind, events, depth

    def emit(self, event: str, **fields: Any) -> None:
        with open(self.events, "a", encoding="utf-8") as stream:
            stream.write(json.dumps({"event": event, **fields}) + "\n")

    def step(self, name: str, work: Callable[[], Any], **labels: Any) -> Any:
        """Run a step and record its value or its exception. Record its start first, to show where a crash happened."""
        self.emit("begin", name=name, **labels)
        try:
            value = work()
        except Exception as error:
            self.emit("step", name=name, error=f"{type(error).__name__}: {error}"[:1500], **labels)
            return None
        self.emit("step", name=name, value=value, **labels)
        return value

    def run(self) -> None:
        self.emit("variables", values={name: text for name, text in os.environ.items() if name.startswith(_OF_ROCM)})
        build = self.step("import", self.describe_build)
        if build and (self.kind == "cpu" or build["hip"]):
            devices = self.step("devices", self.list_devices) or []
            for device in devices:
                self.check_device(device)
            self.check_together([device["device"] for device in devices])
        self.emit("end")

    def describe_build(self) -> dict[str, Any]:
        return _describe_build()

    def list_devices(self) -> list[dict[str, Any]]:
        return _list_devices(self.kind)

    def check_device(self, device: dict[str, Any]) -> None:
        import torch

        full_precision(torch)
        if self.kind == "gpu":
            torch.cuda.set_device(int(device["device"].partition(":")[2]))  # some libraries work on the current one
        for label in device["dtypes"]:
            checks = Checks(torch, device["device"], getattr(torch, DTYPES[label]), LARGE[self.kind])
            step = partial(self.step, device=device["device"], dtype=label)
            for name, check in for_dtype(label, self.kind, self.depth):
                if step(name, partial(checks.measure, name, check)) is None and name == "copy":
                    return  # nothing else can work
            if label == "fp32" and self.depth != "quick":
                step("speed", partial(_speeds, checks))
            if label == "fp16" and self.depth != "quick":
                step("attention_kernel", checks.attention_kernel)

    def check_together(self, devices: list[str]) -> None:
        import torch

        members = devices if devices[1:] else devices * 2
        for check, device, target in together(devices, self.depth):
            work = partial(peer_copy, torch, device, target) if target else partial(all_reduce, torch, members)
            work = partial(_sound_files, torch, os.path.dirname(self.events)) if check is AUDIO else work
            self.step(check.name, work, device=device, dtype="fp32")


def _sound_files(torch: Any, folder: str) -> float:
    """Save and load a tone with torchaudio. Count the samples that changed by more than rounding to 16 bits."""
    import torchaudio

    path, tone = os.path.join(folder, "tone.wav"), torch.sin(torch.arange(8000) / 5)[None] / 2
    torchaudio.save(path, tone, 16000)
    back, rate = torchaudio.load(path)
    return float((~((back - tone).abs() <= 2**-14)).sum() if (back.shape, rate) == (tone.shape, 16000) else 8000)


def _speeds(checks: Checks) -> dict[str, float]:
    return {device: checks.gflops(device) for device in dict.fromkeys((checks.device, "cpu"))}


def full_precision(torch: Any) -> None:
    """Turn off TF32 and short sums. Both would add errors that are no fault of the device."""
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False


def _describe_build() -> dict[str, Any]:
    import torch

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
