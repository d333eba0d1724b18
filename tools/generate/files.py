"""All generated files, by their path in the checkout."""

from __future__ import annotations

from . import roles, support, troubleshooting, windows


def generated() -> dict[str, str]:
    return {
        **roles.files(),
        "docs/support.md": support.page(),
        "docs/troubleshooting.md": troubleshooting.page(),
        "roles/rocm_bootstrap/files/needs.json": windows.needs(),
    }
