"""Explain the checks that have not passed: what will not work, and the fix."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._base.findings import Finding, blocker, warning
from .expectation import Subject

if TYPE_CHECKING:  # rocm-check also runs on Python 3.8
    Result = Mapping[str, Any]


# In these texts, {subject...} is filled in from a Subject.
RUN_SETUP = "Run {subject.setup} again: it installs the ROCm build, with the kernels for this GPU."
DRIVER = "Check that the driver fits the release and that HSA_OVERRIDE_GFX_VERSION is not set by mistake."
_OTHER_RELEASE = "Try another rocm_version."
_PLAIN_ATTENTION = "Run such a model in torch.nn.attention.sdpa_kernel(SDPBackend.MATH), or try another rocm_version."
_NO_MIOPEN = "Or set torch.backends.cudnn.enabled = False in your program, which is slower."

# What will not work without a family. Nearly every model needs these, so validation fails.
NEEDED = {
    "basics": "any model",
    "products": "any model",
    "triton": "language models such as Llama and Qwen",
    "convolution": "vision and diffusion models",
    "attention": "transformer models",
    "norms": "transformer and diffusion models",
    "indexing": "language models",
    "sampling": "text generation",
    "random numbers": "dropout and diffusion models",
    "training": "training",
    "torchvision": "torchvision's operators",
}
# Only some models need these, so the others may be used.
FURTHER = {
    "wide attention": "the VAE of diffusion models (attention with head size 512)",
    "other convolutions": "the speech, vision or video models that use this kind of convolution",
    "batch norm": "models with BatchNorm, such as ResNet and YOLO",
    "experts": "mixture-of-experts models",
    "weight norm": "speech models such as wav2vec2",
    "fused optimizer": "optimizers with fused=True, the default of Hugging Face's Trainer",
    "resizing": "the vision, diffusion or speech models that pool, pad or resize",
    "recurrent layers": "LSTM and GRU layers",
    "recurrent dropout": "training LSTM and GRU layers with dropout",
    "CTC loss": "training speech recognition with the CTC loss",
    "FFT": "FFTs and spectrograms on the GPU, as in speech models",
    "solver": "torch.linalg on the GPU, as in some diffusion schedulers",
    "copies between GPUs": "models that are spread over several GPUs",
    "all-reduce": "training on several GPUs",
    "sound files": "torchaudio.load and torchaudio.save",
}
_WORKAROUNDS = {
    "wide attention": _PLAIN_ATTENTION,
    **dict.fromkeys(("copies between GPUs", "all-reduce"), "Use one GPU at a time, or run doctor for the cause."),
    "sound files": "They need FFmpeg's libraries and the torchcodec that setup installs. If another has replaced it, "
    "run pip uninstall torchcodec. Then run {subject.setup}.",
    "fused optimizer": "Remove fused=True; in a Trainer, set optim='adamw_torch'.",
    **dict.fromkeys(
        ("other convolutions", "batch norm", "recurrent layers", "recurrent dropout"), f"{_OTHER_RELEASE} {_NO_MIOPEN}"
    ),
}

_NO_KERNELS = re.compile("invalid device function|hipErrorInvalidImage|kernel image|TensileLibrary|NoBinaryForGpu")
_NO_PACK = re.compile("hipErrorInvalidValue|(HIP|CUDA) error: invalid argument")
_NO_COMPILER = re.compile(r"Failed to find C compiler|Python\.h|^CalledProcessError")
_NO_HEADERS = re.compile("HIPRTC_ERROR_COMPILATION|file not found")
_OF_MIOPEN = re.compile(r"MIOpen(?:\(HIP\))?:? Error\b.*")
_NO_TARGET = re.compile("unsupported target: 'gfx")
_NO_MEMORY = re.compile("out of memory|OutOfMemory")
_GPU_FAULT = re.compile("illegal memory access|hipErrorIllegal|launch failure|hipErrorLaunchFailure")

_NO_TRAINING = f"Do not train with this installation. {DRIVER}"
_ONLY_TRITON = (
    "Only Triton's kernel is wrong. Set AMDGCN_USE_BUFFER_OPS=0 and TORCH_DISABLE_NATIVE_JIT=1 in rocm_variables, and "
    "delete ~/.triton/cache, which keeps the wrong kernels."
)
_WRONG = {
    "result_not_finite": "A result holds NaN or infinity.",
    "training_stalled": "A small network does not learn.",
    "result_wrong": "A result differs from the CPU's.",
}
_ERRORS = {
    "gpu_kernels_missing": "This {subject.title} has no kernels for the GPU.",
    "attention_kernels_missing": "The kernels for fused attention are missing.",
    "c_compiler_missing": "Triton cannot build its helper: a C compiler or Python's headers are missing.",
    "gpu_memory_full": "The GPU has too little free memory.",
    "torchvision_broken": "torchvision is missing or was built for another PyTorch.",
    "operation_failed": "An operation raised an error.",
    "kernel_family_unavailable": "Some kinds of kernel cannot be run.",
}
_REMEDIES = {
    "gpu_kernels_missing": RUN_SETUP,
    "attention_kernels_missing": "Run {subject.setup} again: it installs amd-torch-device-* for this GPU's family.",
    "c_compiler_missing": "Run {subject.setup} again. Or install gcc, g++, libc6-dev and, for a venv, python3-dev "
    "(with dnf: gcc-c++, glibc-devel and python3-devel). "
    "Or set TORCH_DISABLE_NATIVE_JIT=1, which needs no compiler.",
    "gpu_memory_full": "Stop the other programs that use the GPU, and check again. The checks need up to 1 GB.",
    "torchvision_broken": "Run {subject.setup} again.",
}


def attention_failure(result: Result) -> str:
    """Return what has gone wrong, if attention has failed before any other check that nearly every model needs."""
    failed = [each for each in result["checks"] if not (each["passed"] or each["skipped"])]
    own = [each for each in failed if "attention" in each["family"] and not _NO_MEMORY.search(each["error"] or "")]
    # After a fault on the GPU, all later checks fail too.
    first = next((each for each in failed if each in own or each["family"] in NEEDED), None)
    if first and first in own:
        return f"{place(first)}: {_detail(first)}"
    ends = (each for each in result["findings"] if each["id"] in ("probe_crashed", "probe_timed_out"))
    return next((each["summary"].rstrip(".") for each in ends if " in attention" in each["summary"] and not first), "")


def place(step: Result) -> str:
    return f"{step['name']} ({step['dtype']} on {step['device']})" if "device" in step else str(step["name"])


def explain(failed: Sequence[Result], output: str, subject: Subject, targets: Mapping[str, str]) -> Iterator[Finding]:
    """Yield one finding for each cause, however many checks show it. ``targets`` has each device's gfx target.

    MIOpen gives its reason only in the ``output``.
    """
    causes: dict[str, list[Result]] = {}
    for check in failed:
        causes.setdefault(_cause(check), []).append(check)
    wrong = [check for cause in _WRONG for check in causes.get(cause, ())]
    if wrong and all(
        each["name"] == "attention_wide" and targets[each["device"]].startswith("gfx11") for each in wrong
    ):
        causes = {cause: checks for cause, checks in causes.items() if cause not in _WRONG}
        yield warning(
            "wide_attention_wrong",
            f"This will give wrong numbers: {FURTHER['wide attention']}. Language models are not affected.",
            evidence=f"{place(wrong[0])}: {_detail(wrong[0])}. This PyTorch is known to do that on healthy cards.",
            remedy=_PLAIN_ATTENTION,
        )
    for cause, checks in causes.items():
        names = _once(check["name"] for check in checks)
        more = f" (and {len(checks) - 1} more, in {_few(names)})" if len(checks) > 1 else ""
        evidence = f"{place(checks[0])}: {_detail(checks[0])}{more}"
        if "miopenStatus" in (checks[0]["error"] or "") and (own := _OF_MIOPEN.search(output)):
            evidence += f" {own[0][:300]}"
        if cause in _WRONG:
            way = f" Only head size 512 is wrong. {_PLAIN_ATTENTION}" if names == ["attention_wide"] else ""
            remedy = _ONLY_TRITON if {check["family"] for check in wrong} == {"triton"} else _NO_TRAINING + way
            yield blocker(cause, _WRONG[cause], evidence=evidence, remedy=remedy)
            continue
        lost = _once({**NEEDED, **FURTHER}[check["family"]] for check in checks)
        what = _ERRORS[cause].format(subject=subject)
        summary = f"{what} This will not work: {'any model' if 'any model' in lost else '; '.join(lost)}."
        remedy = _REMEDIES.get(cause) or " ".join(_once(_remedy(check, output, subject.is_windows) for check in checks))
        make = warning if cause == "kernel_family_unavailable" else blocker
        yield make(cause, summary, evidence=evidence, remedy=remedy.format(subject=subject))


def _cause(check: Result) -> str:
    error, family = check["error"], check["family"]
    if not error:
        if check["score"] is None:
            return "result_not_finite"
        return "training_stalled" if check["name"] == "training" else "result_wrong"
    causes = {
        "gpu_memory_full": _NO_MEMORY.search(error),
        "kernel_family_unavailable": family in FURTHER and not _GPU_FAULT.search(error),
        "gpu_kernels_missing": _NO_KERNELS.search(error),
        "attention_kernels_missing": family == "attention" and _NO_PACK.search(error),
        "c_compiler_missing": family == "triton" and _NO_COMPILER.search(error),
        "torchvision_broken": family == "torchvision",
    }
    return next((cause for cause, holds in causes.items() if holds), "operation_failed")


def _remedy(check: Result, output: str, windows: bool) -> str:
    error, family = check["error"], check["family"]
    if family == "recurrent dropout" and "rocrand" in error + output:
        return f"A rocRAND header is missing. Use dropout=0 in the layer, and nn.Dropout after it. {_NO_MIOPEN}"
    is_miopens = "miopenStatus" in error
    if _NO_HEADERS.search(error + output * is_miopens):
        if windows:
            return f"MIOpen needs C++ headers: install Visual Studio Build Tools with the C++ workload. {_NO_MIOPEN}"
        return f"MIOpen needs C++ headers: install g++ (gcc-c++ with dnf), or run doctor for other causes. {_NO_MIOPEN}"
    if _NO_KERNELS.search(error):
        return RUN_SETUP
    if is_miopens:
        return f"{_OTHER_RELEASE} {_NO_MIOPEN}"
    if family == "triton" and _NO_TARGET.search(output):
        return "This Triton cannot compile for this GPU. Run {subject.setup} again: it sets TORCH_DISABLE_NATIVE_JIT=1."
    if family == "triton":
        return "Set TORCH_DISABLE_NATIVE_JIT=1, so that PyTorch does this without Triton."
    return _WORKAROUNDS.get(family, f"Do this step on the CPU. {_OTHER_RELEASE}") if family in FURTHER else DRIVER


def _detail(check: Result) -> str:
    if check["error"]:
        return str(check["error"].splitlines()[0])
    if check["score"] is None:
        return "not finite"
    if check["name"] == "training":
        return f"the loss went to {check['score']:.0%} of its start"
    return f"score {check['score']:.2g}, limit {check['limit']:g}"


def _once(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


def _few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")
