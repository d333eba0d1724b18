"""What each role has to write into the host's record before it changes anything. See module_utils/_record."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .context import Context, Step

# amdgpu-install's package overwrites these, and takes them along when it is purged.
_OF_INSTALLER = (
    "/etc/apt/sources.list.d/rocm.list",
    "/etc/apt/sources.list.d/amdgpu.list",
    "/etc/apt/keyrings/rocm.gpg",
)


def plan(ctx: Context, steps: Mapping[str, Step]) -> None:
    """Gives the steps their key ``record``. system_packages keeps the record of packages by itself."""
    for source in (steps["repo"], steps["driver"]["source"]):
        key = source["pending"] and {name: source["key"][name] for name in ("path", "fingerprint")}
        source["record"] = _files([key, *source["files"]]) if key else []
    steps["mirror"]["record"] = _files(steps["mirror"]["edits"])

    runtime, access = steps["runtime"], steps["access"]
    installer = [*({"path": path, "by_package": True} for path in _OF_INSTALLER), runtime.get("receipt", {})]
    runtime["record"] = _files([*runtime["files"], *(installer if runtime["installer"] else [])])
    members = [
        {"kind": "member", "user": m["user"], "group": group} for m in access["members"] for group in m["groups"]
    ]
    access["record"] = [*members, *_files(filter(None, [access["rule"]]))]
    for file in steps["wsl"]["files"]:
        file["record"] = _files([{name: file[name] for name in ("path", "settings", "defaults")}])

    conda, pytorch, container = steps["conda"], steps["pytorch"], steps["container"]
    environment = {
        "kind": "environment",
        "path": pytorch["path"],
        "link": pytorch["link"] if pytorch["version"] else None,
    }
    is_new = ctx.facts["env"]["python_version"] is None and bool(conda["conda"] or conda["venv"])
    conda["record"] = [{"kind": "conda", "path": conda["installer"]["prefix"]}] if conda["installer"] else []
    conda["record"] += [environment] if is_new or pytorch["version"] else []
    is_unknown = pytorch["variables"] is not None and pytorch["path"] not in ctx.facts["record"]["prefixes"]
    pytorch["record"] = [environment] if is_unknown and not is_new else []
    image = {"kind": "image", "engine": container.get("engine"), "name": container["image"]}
    container["record"] = [image, *_files(container["files"])] if container["pending"] else []


def _files(changes: Iterable[Step]) -> list[Step]:
    return [{"kind": "file", **change} for change in changes]
