"""What doctor reads beyond ``ansible_facts.rocm``. Reports store it, so keys may be added and never changed."""

from __future__ import annotations

import re
from typing import TypedDict

from .census import Census
from .facts import DiskFacts
from .readings import Readings

CUDA_LIBRARY = re.compile(
    r"(lib)?(cuda(rt)?|nvcuda|cublas(Lt)?|cudnn\w*|cufft|curand|cusparse(Lt)?|cusolver|cupti|nvrtc|nvJitLink|nvinfer|nppi\w*"
    r"|nvidia-ml|c10_cuda|torch_cuda\w*)(64\w*)?[.-]",
    re.IGNORECASE,
)
ROCM_LIBRARY = re.compile(
    r"(lib)?(amdhip64|hip|roc(?!ksdb)|hsa-runtime|MIOpen|migraphx|rccl|amd_comgr|c10_hip|torch_hip)"
)


class Assignment(TypedDict):
    name: str
    value: str | None  # None where the variable is unset
    scope: str  # system, user, process or env
    path: str  # empty for the process
    line: int  # 0 where lines mean nothing
    alone: bool  # the line holds nothing else


class Torch(TypedDict):
    version: str
    build: str  # rocm, cuda or cpu
    blas_targets: list[str]  # those that its own rocBLAS has files for
    own_hsa_runtime: bool  # torch/lib has one that is not the system's
    bridge: str  # in the wheel: absent, unlinked or linked
    has_profiler: bool
    executable_stack: list[str]  # the libraries that ask for one


class AptSource(TypedDict):
    path: str
    lines: list[int]
    url: str
    suite: str


class Cache(TypedDict):
    path: str
    problem: str  # damaged, unwritable or shared
    detail: str


class Package(TypedDict):
    name: str
    version: str
    libraries: int  # how many of its files are compiled ones
    links: list[str]  # the libraries of CUDA or ROCm that those link, or that it requires as packages
    torch: str  # such as ==2.7.0, if it excludes later ones


class Memory(TypedDict):
    """The memory that a GPU can use, in GiB."""

    own: float  # for an APU, the BIOS's share
    shared: float  # what the GPU may take of the system's
    system: float


class _LaterFailure(TypedDict, total=False):
    failed: list[str]  # the GPUs and applications


class FailedValidation(_LaterFailure):
    time: int
    causes: list[str]  # finding ids


class _LaterInspection(TypedDict, total=False):
    packages: list[Package]
    kernel_log: list[str] | None  # its troubles with the GPU; None if it may not be read
    memory: dict[str, Memory]  # by PCI address
    readings: dict[str, Readings]  # likewise
    failed_validation: FailedValidation | None  # those that no pass has replaced
    validated: int | None  # when the last validation passed
    census: Census  # only on its way to the audit
    obstacles: list[str]  # for the users of a shared environment


class Inspection(_LaterInspection):
    host_name: str
    other_envs: list[str]
    torch: Torch | None
    user_torch: str | None  # the path of a torch in ~/.local that this environment would load first
    old_libstdcxx: str | None
    assignments: list[Assignment]  # in the order in which they take effect
    can_open_gpu: bool | None  # None unless the owner is the one who asks
    apt_sources: list[AptSource]  # AMD's
    system_bridge: str | None  # its file, with links followed
    gcc: int | None  # the newest, whose C++ headers clang takes
    cxx_headers: list[int]
    miopen: list[Cache]
    wslconfig_errors: list[str]
    tmp: DiskFacts
    mes_firmware: dict[str, int]  # by PCI address
    without_atomics: list[int]  # KFD nodes
