"""The support tables, from the catalog."""

from __future__ import annotations

from plugins.module_utils._catalog.catalog import Catalog, load
from plugins.module_utils._catalog.rows import Gpu, Release
from plugins.module_utils._catalog.sources import SOURCES
from plugins.module_utils._versions import starts_with

from .markdown import notice, table


def page() -> str:
    catalog = load()
    in_wsl = [release for release in catalog.releases.values() if release.wsl_route]
    return (
        f"<!-- {notice('plugins/module_utils/_catalog')} -->\n# What is supported\n\n"
        "These tables say what the planner accepts. They come from vendors' documents and users' reports; "
        "**no row has been run on an AMD GPU or on Windows.** `./run plan` gives the answer for one machine.\n\n"
        "## GPUs\n\n"
        + table(["Target", "Products", "WSL", "Native Linux"], (_gpu(catalog, gpu) for gpu in catalog.gpus.values()))
        + "\n## Releases in WSL\n\nWSL needs Windows 11, and 22H2 or later for `core_sdk` and `rocdxg`.\n\n"
        + table(
            ["`rocm_version`", "Route", "Ubuntu", "PyTorch", "Python", "Windows driver"],
            (_wsl_release(catalog, release) for release in reversed(in_wsl)),
        )
        + "\n## Sources\n\n"
        + "".join(f"- {source}\n" for source in SOURCES.values())
    )


def _gpu(catalog: Catalog, gpu: Gpu) -> list[str]:
    built = any(gpu.name in wheels.targets for wheels in catalog.wheels.values())
    products = ", ".join(gpu.products) + (" (integrated)" if gpu.integrated else "")
    return [gpu.name, products.strip(), f"from {gpu.wsl_since}" if gpu.wsl_since else "no", "yes" if built else "no"]


def _wsl_release(catalog: Catalog, release: Release) -> list[str]:
    wheels = next(row for row in catalog.wheels.values() if starts_with(release.name, row.rocm))
    ubuntu = ", ".join(catalog.distributions[name].title.split()[1] for name in release.wsl_distributions)
    torch = wheels.pins[0].removeprefix("torch==").partition("+")[0]
    driver = release.windows_driver_name or "a special build of Adrenalin 24.6.1"
    return [release.name, f"`{release.wsl_route}`", ubuntu, torch, ", ".join(wheels.pythons), driver]
