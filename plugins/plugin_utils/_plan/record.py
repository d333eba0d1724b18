"""What a role writes into the host's record before it changes anything. See module_utils/_record.

The module system_packages records the packages by itself.
"""

from __future__ import annotations

from .steps import Change, Edit, File


def of_files(*files: File | Edit | None) -> list[Change]:
    return [
        {"kind": "file", **{name: value for name, value in vars(each).items() if name != "mode"}}
        for each in files
        if each
    ]


def of_conda(prefix: str | None) -> list[Change]:
    return [{"kind": "conda", "path": prefix}] if prefix else []


def of_environment(path: str, link: str | None = None) -> list[Change]:
    return [{"kind": "environment", "path": path, "link": link}]
