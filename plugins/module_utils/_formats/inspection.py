"""What doctor reads beyond ``ansible_facts.rocm``. Reports store it, so keys may be added and never changed."""

from __future__ import annotations

from typing import TypedDict

from .facts import DiskFacts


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


class Inspection(TypedDict):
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
