"""Every ROCm release from 5.4.2 on. The numbering goes 7.2.4, 7.9 to 7.14, 10.0."""

from __future__ import annotations

from typing import Any

from .._base.versions import numbers
from .rows import Driver, Release

# What rocm_version: auto means. WSL stays on 10.1.0 because of the regression noted on 10.2.0.
AUTO = {"wsl": "10.1.0", "native": "10.2.0"}
# Where rocm_torch_source or rocm_native_route names something that ended earlier, auto is its last release.
AUTO_FOR = {
    "pytorch": "10.0.0",
    "pytorch_nightly": "10.0.0",
    "amd_legacy": "7.2.4",
    "legacy_apt": "7.2.4",
    "amdgpu_install": "10.1.0",
}

_JAMMY = ("ubuntu2204",)
_JAMMY_NOBLE = ("ubuntu2204", "ubuntu2404")
_UBUNTU = (*_JAMMY_NOBLE, "ubuntu2604")
_RHEL = ("rhel8", "rhel9", "rhel10")
_DISTRIBUTION_SINCE = {"ubuntu2204": "5.4.2", "ubuntu2404": "6.2.0", "debian12": "6.3.1", "debian13": "7.0.2"}


def _legacy(name: str, installer: str, **fields: Any) -> Release:
    directory = name.removesuffix(".0")
    companion = f"graphics/{directory}" if numbers(name) >= (7,) else f"amdgpu/{directory}"
    distributions = tuple(key for key, since in _DISTRIBUTION_SINCE.items() if numbers(name) >= numbers(since))
    distributions += _RHEL[1:] if numbers(name) >= (7, 2) else ()
    usual = {"directory": directory, "companion": companion, "distributions": distributions, "source": "rocm-docs"}
    drivers = ("30.30.4",) if numbers(name) >= (6, 3) else ()  # a driver serves about a year of releases
    return Release(name=name, repository="legacy", installer=installer, drivers=drivers, **{**usual, **fields})


def _core_sdk(name: str, repository: str, directory: str, installer: str, **fields: Any) -> Release:
    return Release(
        name=name,
        repository=repository,
        directory=directory,
        installer=installer,
        distributions=(*_UBUNTU, "debian12", "debian13", *(_RHEL if repository == "stable" else ())),
        drivers=(directory, "31.60") if directory == "31.70" else (directory,),
        expects_dkms=numbers(name) >= (10,),
        source="rocm-docs",
        **fields,
    )


def _wsl(route: str, distributions: tuple[str, ...], driver: str = "", driver_name: str = "") -> dict[str, Any]:
    return {
        "wsl_route": route,
        "wsl_distributions": distributions,
        "windows_driver": driver,
        "windows_driver_name": driver_name,
    }


_BRIDGE_7_2 = {**_wsl("rocdxg", _JAMMY_NOBLE, "32.0.23027.2005", "Adrenalin 26.2.2"), "wsl_needs_dxg_variable": True}
# No driver is documented for 7.14; this is the bridge's own minimum.
_BRIDGE_7_14 = _wsl("rocdxg", _UBUNTU, "32.0.23027.2005", "Adrenalin 26.2.2")
_RESETS: dict[str, Any] = {
    "caveat": "Training can reset the GPU. AMD's workaround is TORCH_BLAS_PREFER_HIPBLASLT=0. For a page fault in "
    "LoRA training, users report PYTORCH_NO_HIP_MEMORY_CACHING=1.",
    "caveat_targets": ("gfx1200", "gfx1201"),
}

# fmt: off
RELEASES = (
    _legacy("5.4.2", "5.4.50402-1"),
    _legacy("5.5.0", ""),
    _legacy("5.6.0", "5.6.50600-1"),
    _legacy("5.6.1", "5.6.50601-1"),
    _legacy("5.7.0", "5.7.50700-1"),
    _legacy("5.7.1", "5.7.50701-1"),
    _legacy("6.0.0", "6.0.60000-1"),
    _legacy("6.0.2", "6.0.60002-1"),
    _legacy("6.1.0", "6.1.60100-1"),
    _legacy("6.1.1", "6.1.60101-1"),
    _legacy("6.1.2", "6.1.60102-1"),
    _legacy("6.1.3", "6.1.60103-1", wsl_links_hsa_runtime=True,
            wsl_caveat="It needs AMD's special WSL build of Adrenalin 24.6.1; the ordinary 24.6.1 does not work.",
            **_wsl("amdgpu_install", _JAMMY)),
    _legacy("6.2.0", "6.2.60200-1"),
    _legacy("6.2.1", "6.2.60201-1"),
    _legacy("6.2.2", "6.2.60202-1"),
    _legacy("6.2.3", "6.2.60203-1", wsl_links_hsa_runtime=True,
            **_wsl("amdgpu_install", _JAMMY, "32.0.12033.1030", "Adrenalin 24.12.1")),
    _legacy("6.2.4", "6.2.60204-1"),
    _legacy("6.3.0", "6.3.60300-1"),
    _legacy("6.3.1", "6.3.60301-1"),
    _legacy("6.3.2", "6.3.60302-1"),
    _legacy("6.3.3", "6.3.60303-1"),
    _legacy("6.3.4", "6.3.60304-1", wsl_links_hsa_runtime=True,
            wsl_caveat="Its runtime aborts when an NVIDIA adapter is also present.",
            **_wsl("amdgpu_install", _JAMMY_NOBLE, "32.0.13031.3015", "Adrenalin 25.3.1")),
    _legacy("6.4.0", "6.4.60400-1"),
    _legacy("6.4.1", "6.4.60401-1", **_wsl("amdgpu_install", _JAMMY_NOBLE, "32.0.21013.1000", "Adrenalin 25.6.1")),
    _legacy("6.4.2", "6.4.60402-1", wsl_instead="6.4.2.1"),
    _legacy("6.4.2.1", "6.4.60402-1", distributions=(),
            **_wsl("amdgpu_install", _JAMMY_NOBLE, "32.0.21025.1024", "Adrenalin 25.8.1")),
    _legacy("6.4.3", "6.4.60403-1"),
    _legacy("6.4.4", "6.4.60404-1"),
    _legacy("7.0.0", "7.0.70000-1"),
    _legacy("7.0.1", "7.0.1.70001-1"),
    _legacy("7.0.2", "7.0.2.70002-1"),
    _legacy("7.1.0", "7.1.70100-1"),
    _legacy("7.1.1", "7.1.1.70101-1"),
    _legacy("7.2.0", "7.2.70200-1", **_wsl("amdgpu_install", _JAMMY_NOBLE, "32.0.23017.1001", "Adrenalin 26.1.1")),
    _legacy("7.2.1", "7.2.1.70201-1", **_BRIDGE_7_2),
    _legacy("7.2.2", "7.2.2.70202-1", companion="graphics/7.2.1", **_BRIDGE_7_2),
    _legacy("7.2.3", "7.2.3.70203-1", **_BRIDGE_7_2),
    _legacy("7.2.4", "7.2.4.70204-1", **_BRIDGE_7_2),
    # Previews. The fingerprint of their repository's key is not known, so their packages are not offered.
    *(Release(name=f"7.{minor}.0", source="therock") for minor in range(9, 14)),
    _core_sdk("7.14.0", "multi-arch", "31.40", "31.40.314000-1", **_BRIDGE_7_14, **_RESETS),
    _core_sdk("7.14.1", "multi-arch", "31.40.1", "31.40.1.314001-1", **_BRIDGE_7_14, **_RESETS),
    _core_sdk("10.0.0", "stable", "31.50", "31.50.315000-1", **_RESETS,
              **_wsl("rocdxg", _UBUNTU, "32.0.31041.1004", "Adrenalin 26.8.1")),
    _core_sdk("10.1.0", "stable", "31.60", "31.60.316000-1",
              **_wsl("core_sdk", _UBUNTU, "32.0.31041.5005", "Adrenalin for ROCm 10.1 (26.10.41.05)")),
    # The file name of this release's amdgpu-install is not known.
    _core_sdk("10.2.0", "stable", "31.70", "",
              wsl_caveat="On one gfx1151 machine it copied at 20 MiB/s and then hit a GPU memory fault; AMD's own tool "
                         "sends WSL users to 10.1.0.",
              **_wsl("core_sdk", _UBUNTU, "32.0.32029.2010", "Adrenalin 26.11.2")),
)
# fmt: on

_EL = ("el8", "el9.4", "el9.6", "el9.7", "el10")  # those that AMD's own tool accepts; its list for ROCm 10 adds 9.8
_SUITES = ("jammy", "noble", "resolute", *_EL, "el9.8")
DRIVERS = (
    Driver(name="30.30.4", suites=("jammy", "noble", *_EL), newest_kernel="6.17", source="rocm-docs"),
    *(
        Driver(name=name, suites=_SUITES, newest_kernel="7.0", source="rocm-docs", confidence="inferred")
        for name in ("31.40", "31.40.1", "31.50")
    ),
    Driver(name="31.60", suites=_SUITES, newest_kernel="7.0", source="reports"),
    Driver(name="31.70", suites=("resolute",), newest_kernel="7.0", source="reports"),
)
