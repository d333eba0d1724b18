"""The support tables, from the catalog."""

from __future__ import annotations

from plugins.module_utils._base.versions import numbers, starts_with
from plugins.module_utils._catalog.catalog import ORIGINS, Catalog, load
from plugins.module_utils._catalog.rows import App, Gpu, Release, WheelSet
from plugins.module_utils._catalog.sources import SOURCES
from plugins.plugin_utils._plan.gpu.visibility import version_of

from .markdown import table

_STABLE = ("amd", "pytorch", "amd_legacy")


def page() -> str:
    catalog = load()
    releases = list(reversed(catalog.releases.values()))
    wheels = [row for row in catalog.wheels.values() if row.origin != "image"]
    sections = {
        "GPUs": (
            "The column of each wheel source gives the first and the last ROCm for which it has the GPU's kernels. "
            "An override is used only on native Linux, and only with wheels that lack them. "
            "[The Windows routes](../guide/windows.md) have **not yet been run on Windows**.\n\n"
            + table(
                ["Target", "Products", "WSL", "Windows", *(f"`{origin}`" for origin in _STABLE), "Override"],
                (_gpu(catalog, gpu) for gpu in catalog.gpus.values()),
            )
        ),
        "Releases in WSL": (
            "WSL needs Windows 11, and 22H2 or later for `core_sdk` and `rocdxg`.\n\n"
            + table(
                ["`rocm_version`", "Route", "Ubuntu", "PyTorch", "Python", "Windows driver"],
                (_wsl_release(catalog, release) for release in releases if release.wsl_route),
            )
        ),
        "Releases on native Linux": (
            "The wheels work on any distribution; those listed have AMD's system packages too. A release without "
            "wheels is refused.\n\n"
            + table(
                ["`rocm_version`", "`rocm_torch_source`", "Image", "System ROCm", "DKMS driver"],
                (_native_release(catalog, release) for release in releases),
            )
        ),
        "ZLUDA": "Not yet run on Windows.\n\n"
        + table(
            ["HIP SDK", "In the installer's name", "PyTorch"],
            (
                [sdk.name, sdk.tag, catalog.zludas[sdk.zluda].pins[0] if sdk.zluda else "no ZLUDA"]
                for sdk in catalog.hip_sdks.values()
            ),
        ),
        "Applications": "[The guide](../guide/applications.md) says what was run.\n\n"
        + table(["Row in the catalog", "Where", "Needs", "Targets", "Confidence"], map(_app, catalog.apps.values())),
        "Wheels": table(["Row in the catalog", "Python", "Confidence"], map(_wheels, wheels)),
        "Sources": "".join(f"- {source}\n" for source in SOURCES.values()),
    }
    return (
        "# What is supported\n\n"
        "These tables say what the planner accepts. They come from vendors' documents and users' reports; "
        "**no row has been run on an AMD GPU or on Windows.** `gfxlab plan` gives the answer for one machine.\n"
        + "".join(f"\n## {title}\n\n{text}" for title, text in sections.items())
    )


def _gpu(catalog: Catalog, gpu: Gpu) -> list[str]:
    def span(origin: str) -> str:
        built = {row.rocm for row in catalog.wheels.values() if row.origin == origin and gpu.name in row.targets}
        return " to ".join(dict.fromkeys((min(built, key=numbers), max(built, key=numbers)))) if built else "no"

    products = ", ".join(gpu.products) + (" (integrated)" if gpu.integrated else "")
    in_wsl = f"from {gpu.wsl_since}" if gpu.wsl_since else "no"
    on_windows = "wheels or ZLUDA" if gpu.windows_wheels else "ZLUDA" if gpu.hip_sdks else "no"
    return [
        gpu.name,
        products.strip(),
        in_wsl,
        on_windows,
        *map(span, _STABLE),
        gpu.runs_as and version_of(gpu.runs_as),
    ]


def _builds(catalog: Catalog, release: Release) -> list[WheelSet]:
    return [row for row in catalog.wheels.values() if starts_with(release.name, row.rocm)]


def _wsl_release(catalog: Catalog, release: Release) -> list[str]:
    wheels = next(row for row in _builds(catalog, release) if row.origin in ("amd", "amd_legacy"))
    ubuntu = ", ".join(catalog.distributions[name].title.split()[1] for name in release.wsl_distributions)
    torch = wheels.pins[0].removeprefix("torch==").partition("+")[0]
    driver = release.windows_driver_name or "a special build of Adrenalin 24.6.1"
    return [release.name, f"`{release.wsl_route}`", ubuntu, torch, ", ".join(wheels.pythons), driver]


def _native_release(catalog: Catalog, release: Release) -> list[str]:
    origins = {row.origin for row in _builds(catalog, release)}
    return [
        release.name,
        ", ".join(f"`{origin}`" for origin in ORIGINS if origin in origins),
        "yes" if "image" in origins else "",
        ", ".join(catalog.distributions[name].title for name in release.distributions),
        ", ".join(release.drivers),
    ]


def _app(row: App) -> list[str]:
    needs = (
        row.torch and f"torch `{row.torch}`",
        row.rocm and f"ROCm `{row.rocm}`",
        row.pythons and f"Python {', '.join(row.pythons)}",
        row.glibc and f"glibc {row.glibc}",
        ", ".join(row.system_packages),
    )
    targets = " ".join(target.removeprefix("gfx") for target in row.targets) or "all"
    return [
        f"`{row.name}`",
        ", ".join(row.platforms),
        "; ".join(each for each in needs if each),
        targets,
        row.confidence,
    ]


def _wheels(wheels: WheelSet) -> list[str]:
    return [f"`{wheels.name}`", ", ".join(wheels.pythons), wheels.confidence]
