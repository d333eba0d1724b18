"""The kinds of row in the catalog.

Every row names its ``source`` (a key of ``sources.SOURCES``) and its ``confidence``: ``primary`` for the vendor's
documents or code, ``secondary`` for public scripts and reports, ``inferred`` for reasoning from those. No row was
checked on hardware.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    source: str = "user"
    confidence: str = "secondary"


@dataclass(frozen=True, kw_only=True)
class Gpu(Row):
    """One gfx target, named like ``gfx1100``."""

    device_ids: tuple[str, ...] = ()  # PCI ids under vendor 1002, like "0x744c"
    products: tuple[str, ...] = ()
    integrated: bool = False
    wsl_since: str = ""  # the first release that drives it in WSL; empty if none does
    wsl_refused_ids: tuple[str, ...] = ()  # cards of this target that WSL's bridge does not list
    wsl_caveat: str = ""
    windows_wheels: bool = False  # AMD's PyTorch for native Windows has kernels for it


@dataclass(frozen=True, kw_only=True)
class Release(Row):
    """One ROCm release, named like ``10.1.0``."""

    repository: str = ""  # the apt repository that holds it; empty if it cannot be installed system-wide
    directory: str = ""  # its folder in the legacy repository and under amdgpu-install/
    companion: str = ""  # the legacy repository's second source
    installer: str = ""  # the version in the file name of amdgpu-install
    distributions: tuple[str, ...] = ()
    wsl_route: str = ""  # core_sdk, rocdxg or amdgpu_install; empty if it does not work in WSL
    wsl_instead: str = ""  # the release that is meant when this one is asked for in WSL
    wsl_distributions: tuple[str, ...] = ()
    wsl_caveat: str = ""
    wsl_needs_dxg_variable: bool = False
    wsl_links_hsa_runtime: bool = False  # torch needs a link to the system's runtime where its own copy was
    windows_driver: str = ""  # DriverVersion, four integers
    windows_driver_name: str = ""


@dataclass(frozen=True, kw_only=True)
class WheelSet(Row):
    """A torch with the companions that were built for it."""

    origin: str = "amd"
    rocm: str  # a release, or a series such as "6.2"
    url: str  # an index, or a plain folder when ``is_index`` is false
    is_index: bool = True
    pins: tuple[str, ...]  # "name==version", with the local tag
    pythons: tuple[str, ...]
    targets: tuple[str, ...]  # what it has kernels for
    device_packs: bool = False  # kernels come with the extra device-<target>
    needs_system_rocm: bool = False
    numpy: str = ""  # a requirement, for builds that predate NumPy 2
    download_gb: float = 0.0  # sizes are estimates
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Repository(Row):
    """An apt repository of ROCm packages."""

    layout: str = "core_sdk"  # core_sdk: a folder for each distribution; legacy: a folder for each release
    url: str
    key: str
    path: str  # the file that AMD's instructions use, so that a source added by hand is replaced and not doubled
    download_gb: float = 0.0  # for core_sdk, of one target
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Key(Row):
    url: str
    fingerprint: str
    path: str


@dataclass(frozen=True, kw_only=True)
class Download(Row):
    url: str
    sha256: str = ""  # empty where none is published
    version: str = ""
    download_gb: float = 0.0
    disk_gb: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Distribution(Row):
    """A distribution that AMD builds packages for, named as AMD's folders are."""

    title: str
    codename: str
    suite: str = ""  # its suite in the legacy repository
