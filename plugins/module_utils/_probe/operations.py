"""The operations of the probe that take more than one call. Each runs twice: on the device, and on the CPU in fp64.

The environment's own Python runs this file, and gives each function its torch.
"""

from __future__ import annotations

from typing import Any, Callable  # noqa: UP035  (it also runs on Python 3.8)

Tensor = Any
Operation = Callable[..., Any]


def call(path: str, *more: Any, **options: Any) -> Operation:
    """Return an operation that calls the named function of torch.nn.functional, or else of torch."""

    def operation(torch: Any, *inputs: Tensor) -> Any:
        found = torch.nn.functional if hasattr(torch.nn.functional, path) else torch
        for name in path.split("."):
            found = getattr(found, name)
        return found(*inputs, *more, **options)

    return operation


def several(*operations: str | Operation) -> Operation:
    """Return an operation that runs each of these on the same inputs and lists their results."""
    calls = [call(each) if isinstance(each, str) else each for each in operations]
    return lambda torch, *inputs: [each(torch, *inputs) for each in calls]


def batched(torch: Any, left: Tensor, right: Tensor, bias: Tensor) -> list[Tensor]:
    return [torch.bmm(left, right), torch.baddbmm(bias, left, right)]


def one_row(torch: Any, row: Tensor, matrix: Tensor) -> list[Tensor]:
    return [torch.mm(row, matrix.t()), torch.mv(matrix, row[0])]


def experts(torch: Any, tokens: Tensor, weights: Tensor) -> Tensor:
    """Multiply 16 tokens by each of two experts' weights. In fp64 or with an older torch, do one expert at a time."""
    if tokens.dtype == torch.float64 or not hasattr(torch.nn.functional, "grouped_mm"):
        return torch.cat([torch.mm(tokens[:16], weights[0].t()), torch.mm(tokens[16:], weights[1].t())])
    ends = torch.ones_like(tokens[0, :2]).int().cumsum(0).int() * 16
    return torch.nn.functional.grouped_mm(tokens, weights.transpose(1, 2), offs=ends)


def masked_attention(torch: Any, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> list[Tensor]:
    attend = torch.nn.functional.scaled_dot_product_attention
    return [attend(query, key, value, attn_mask=mask) for mask in (bias > -1, bias)]


def grouped_attention(torch: Any, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    attend = torch.nn.functional.scaled_dot_product_attention
    try:
        return attend(query, key, value, enable_gqa=True)
    except TypeError:  # before torch 2.5, models repeat the heads
        return attend(query, key.repeat_interleave(2, dim=1), value.repeat_interleave(2, dim=1))


def layer_norm(torch: Any, values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.nn.functional.layer_norm(values, weight.shape, weight, bias)


def rms_norm(torch: Any, values: Tensor, weight: Tensor) -> Tensor:
    if hasattr(torch.nn.functional, "rms_norm"):
        return torch.nn.functional.rms_norm(values, weight.shape, weight, 1e-6)
    return values * torch.rsqrt(values.pow(2).mean(dim=-1, keepdim=True) + 1e-6) * weight  # before torch 2.4


def group_norm(torch: Any, values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.nn.functional.group_norm(values, 4, weight, bias)


def batch_norm(torch: Any, values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    mean, variance = torch.zeros_like(bias), torch.ones_like(bias)
    return torch.nn.functional.batch_norm(values, mean, variance, weight, bias, training=True)


def batch_norm_eval(torch: Any, values: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.nn.functional.batch_norm(values, -bias, weight.abs() + 1, weight, bias)


def arithmetic(torch: Any, one: Tensor, other: Tensor) -> list[Tensor]:
    size = other.abs() + 1
    powers = [one.exp(), one.sin(), one.cos(), one.pow(2), size.log(), size.sqrt(), size.rsqrt()]
    return [one + other, one - other, one * other, one / size, *powers]


def selection(torch: Any, one: Tensor, other: Tensor) -> list[Tensor]:
    mask = (one > other) & ~(other < 0)
    chosen = [torch.where(mask, one, other), one.masked_fill(mask, 0), one.clamp(-1, 1), one.masked_select(mask)]
    return [*chosen, mask.nonzero(), mask.any(dim=1), mask.long().sum(dim=1) % 3, one.float(), one.tril()]


def indexing(torch: Any, values: Tensor, order: Tensor) -> list[Tensor]:
    places, written = order.expand(len(values), -1), values.clone()
    written[order] = values
    moved = [values.gather(1, places), values.scatter(1, places, values), values.index_select(0, order), values[order]]
    return [*moved, written, torch.cat([values, values], dim=1), torch.nn.functional.pad(values, (1, 2))]


def scatter_add(torch: Any, values: Tensor, rows: Tensor) -> list[Tensor]:
    return [values.scatter_add(0, rows[:, None].expand_as(values), values), values.index_add(0, rows, values)]


def ranking(torch: Any, values: Tensor) -> list[Tensor]:
    """Run sort, topk and argmax. Return the values at the indexes, since equal values may come in any order."""
    ordered, best = torch.sort(values, dim=1), torch.topk(values, 50)
    places = (ordered.indices, best.indices, torch.argmax(values, dim=1, keepdim=True))
    return [ordered.values, best.values, *(values.gather(1, each) for each in places)]


def counting(torch: Any, numbers: Tensor) -> list[Tensor]:
    return [torch.isin(numbers, numbers[:4]), torch.unique(numbers), torch.bincount(numbers), numbers.cumsum(0)]


def ctc_loss(torch: Any, scores: Tensor, labels: Tensor) -> Tensor:
    return torch.nn.functional.ctc_loss(scores.log_softmax(2), labels + 1, (10, 9), (4, 3), reduction="none")


def recurrent(name: str, dropout: float = 0.0) -> Operation:
    """Return an operation that runs two LSTM or GRU layers, in the way that nn.LSTM and nn.GRU do."""

    def operation(torch: Any, steps: Tensor, state: Tensor, *weights: Tensor) -> Tensor:
        start, small = (state, state) if name == "lstm" else state, [each / 4 for each in weights]
        return getattr(torch, name)(steps, start, small, True, 2, dropout, True, False, False)[0]

    return operation


def fft(torch: Any, signal: Tensor) -> list[Tensor]:
    spectrum = torch.fft.rfft(signal)
    return [spectrum, torch.fft.irfft(spectrum), torch.fft.fftn(signal)]


def stft(torch: Any, sound: Tensor, window: Tensor) -> Tensor:
    return torch.stft(sound, 400, 160, window=window, return_complex=True)


def solver(torch: Any, noise: Tensor, right: Tensor) -> list[Tensor]:
    matrix = (noise + noise.t()) / 16 + torch.diag(torch.ones_like(noise[0]) * 2)  # far from singular
    return [torch.linalg.solve(matrix, right), torch.linalg.inv(matrix), torch.linalg.cholesky(matrix)]


def adamw(**kind: bool) -> Operation:
    """Return an operation that takes AdamW steps with scaled gradients and gives the change of the weights."""

    def operation(torch: Any, start: Tensor, *gradients: Tensor) -> Tensor:
        weights = start.clone().requires_grad_()
        optimizer = torch.optim.AdamW([weights], lr=0.1, **({} if start.dtype == torch.float64 else kind))
        for gradient in gradients:
            weights.grad = gradient / (torch._foreach_norm([gradient])[0] / 32)
            optimizer.step()
        return weights.detach() - start

    return operation
