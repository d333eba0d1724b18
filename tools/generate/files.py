"""All generated files, by their path in the checkout."""

from __future__ import annotations

from . import roles, support, troubleshooting, windows
from .markdown import with_part


def generated() -> dict[str, str]:
    return {
        **roles.files(),
        **with_part("docs/reference/support.md", "plugins/module_utils/_catalog", support.page()),
        **with_part("docs/reference/findings.md", "plugins/plugin_utils/_doctor/rules", troubleshooting.page()),
        "roles/rocm_bootstrap/files/needs.json": windows.needs(),
    }
