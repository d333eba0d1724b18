"""AMD's PyTorch image in place of an environment: what to pull, and a launcher and a compose file for it."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....module_utils._base.findings import blocker, info, listed, warning
from ....module_utils._formats.facts import DeviceFacts
from ..._request.problems import invalid
from .. import compare, record
from ..context import HEADER, Context, Stack
from ..model import Action, Environment, Notes, Planning, Stop
from ..steps import ContainerStep, File

_DXCORE = "/usr/lib/wsl/lib/libdxcore.so:/usr/lib/libdxcore.so:ro"
_HOST_BRIDGE = (
    "/opt/rocm/lib/librocdxg.so:/usr/lib/librocdxg.so:ro",
    "/opt/rocm/share/rocdxg/dids.conf:/usr/share/rocdxg/dids.conf:ro",
)
# The fix-up bridge_link, made at every start because the image cannot be changed.
_LINK_BRIDGE = (
    "bridge=$(python -c \"import sysconfig; print(sysconfig.get_path('purelib'))\")/_rocm_sdk_core/lib/librocdxg.so; "
    '[ -e "$bridge" ] || [ ! -e "$bridge.1" ] || ln -sfn librocdxg.so.1 "$bridge"; exec "$@"'
)
_CHOSEN_GPUS = "${ROCR_VISIBLE_DEVICES+--env=ROCR_VISIBLE_DEVICES}"  # a scheduler's choice comes last, and so wins
_SHARED_MEMORY = "8G"  # DataLoader workers need more than the default of 64 MB
# For each opt-in: the engine's option, and the same in a compose file.
RELAXATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "ptrace": ("--cap-add=SYS_PTRACE", {"cap_add": ["SYS_PTRACE"]}),
    "seccomp_unconfined": ("--security-opt=seccomp=unconfined", {"security_opt": ["seccomp=unconfined"]}),
    "selinux_label": ("--security-opt=label=disable", {"security_opt": ["label=disable"]}),
    "host_ipc": ("--ipc=host", {"ipc": "host"}),
}


@dataclass(frozen=True)
class Container:
    engine: str
    image: str
    devices: list[str]
    groups: list[str]
    volumes: list[str]
    variables: dict[str, str]
    relaxations: list[str]
    entrypoint: list[str]

    def launcher(self) -> str:
        options = [
            *(f"--device={device}" for device in self.devices),
            *(f"--group-add={group}" for group in self.groups),
            *(f"--volume={volume}" for volume in self.volumes),
            *(f"--env={name}={value}" for name, value in self.variables.items()),
            *(RELAXATIONS[name][0] for name in self.relaxations),
            *([] if "host_ipc" in self.relaxations else [f"--shm-size={_SHARED_MEMORY}"]),
        ]
        lines = [
            f"exec {shlex.quote(self.engine)} run --rm --interactive ${{terminal:+--tty}}",
            *map(shlex.quote, options),
            *([_CHOSEN_GPUS] if "/dev/kfd" in self.devices else []),
            '--volume="$PWD:$PWD" --workdir="$PWD" --',
            f'{shlex.join([self.image, *self.entrypoint])} "$@"',
        ]
        return (
            f"#!/bin/sh\n{HEADER}# Runs a command, or else a shell, in the container. The current folder is shared.\n"
            "[ $# -gt 0 ] || set -- bash\nterminal=\nif [ -t 0 ] && [ -t 1 ]; then terminal=1; fi\n"
            + " \\\n    ".join(lines)
            + "\n"
        )

    def compose(self) -> str:
        service: dict[str, Any] = {
            "image": self.image,
            "devices": [f"{device}:{device}" for device in self.devices],
            "group_add": self.groups,
            "volumes": [".:/workspace", *self.volumes],
            "working_dir": "/workspace",
            "environment": self.variables,
            "shm_size": None if "host_ipc" in self.relaxations else _SHARED_MEMORY,
            "entrypoint": self.entrypoint,
            "command": ["bash"],
            "stdin_open": True,
            "tty": True,
        }
        for key, value in (pair for name in self.relaxations for pair in RELAXATIONS[name][1].items()):
            service[key] = service[key] + value if key in service else value
        # JSON values are YAML, and cannot be mistaken for anything else. Compose would expand a single $.
        lines = (f"    {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in service.items() if value)
        return f"{HEADER}services:\n  pytorch:\n{''.join(lines).replace('$', '$$')}"


def plan(
    ctx: Context, stack: Stack | None, devices: Sequence[DeviceFacts]
) -> Planning[tuple[ContainerStep, Environment]]:
    """Plan the image to pull, its launcher and its compose file. ``devices`` are those that need a group."""
    folder, settings = ctx.facts["env"]["path"], ctx.settings
    launcher, owner = f"{folder}/run", ctx.facts["user"]["name"]
    env = Environment(
        folder, folder, "container", "python", stack.wheels.pythons[0] if stack else "", owner, shlex.quote(launcher)
    )
    if stack is None:
        return ContainerStep(path=folder, wrapper=[launcher]), env

    engine, volumes = (yield from _engine(ctx)), (yield from _volumes(ctx))
    rootless = engine.endswith("podman") and owner != "root"
    gids = [str(gid) for gid in sorted({device["gid"] for device in devices if device["gid"] > 0})]
    needs_host_bridge = stack.route == "rocdxg"
    container = Container(
        engine=engine,
        image=settings.container_image or stack.wheels.url,
        devices=["/dev/dxg"] if ctx.in_wsl else ["/dev/kfd", "/dev/dri"],
        # Names would be looked up in the image. Rootless podman maps numbers to others, and can only keep its groups.
        groups=["keep-groups"] if rootless and gids else gids,
        volumes=[*([_DXCORE] if ctx.in_wsl else []), *(_HOST_BRIDGE if needs_host_bridge else ()), *volumes],
        variables=stack.variables,
        relaxations=(yield from _relaxations(ctx)),
        entrypoint=["sh", "-c", _LINK_BRIDGE, "sh"] if ctx.in_wsl and not needs_host_bridge else [],
    )
    yield from _check_selinux(ctx, container)
    files = [
        File(path=launcher, content=container.launcher(), mode="0755"),
        File(path=f"{folder}/compose.yaml", content=container.compose()),
    ]
    sizes: dict[str, Any] = {"download_gb": stack.wheels.download_gb, "disk_gb": stack.wheels.disk_gb}
    pull = Action("image", container.image, f"pull {container.image}", "home" if rootless else "system", **sizes)
    options = {"engine": engine, "name": container.image}
    notes = list(compare.ask(ctx, "container_image", options, pull, is_new=not engine))
    yield from notes
    if writes := not all(ctx.has_file(each.path, each.content) for each in files):
        variables = listed(f"{name}={value}" for name, value in stack.variables.items())
        text = f"{'replace' if launcher in ctx.facts['files'] else 'write'} the launcher {launcher} and a compose file"
        yield Action("launcher", launcher, text + (f", with {variables}" if variables else ""))
    pending = writes or any(isinstance(note, Action) for note in notes)
    step = ContainerStep(
        path=folder,
        pending=pending,
        engine=engine,
        image=container.image,
        new_folder=ctx.facts["env"]["kind"] == "absent",
        files=files,
        # Killing the engine's client would leave a hung probe running in its container.
        wrapper=[launcher, "timeout", "--signal=KILL", str(settings.validate_timeout + 5)],
        record=record.of_files(*files) if pending else (),
    )
    return step, env


def _engine(ctx: Context) -> Planning[str]:
    found, wanted, user = ctx.facts["container_engines"], ctx.settings.container_engine, ctx.facts["user"]
    # The group docker amounts to root, so nobody is added to it here.
    may_use_docker = user["name"] == "root" or "docker" in user["groups"]
    order = ("docker", "podman") if may_use_docker else ("podman", "docker")
    engine = next((found[name] for name in order if name in found and wanted in ("auto", name)), None)
    if engine is None:
        name = "Docker or Podman" if wanted == "auto" else wanted
        remedy = "Install one, as with sudo apt install podman."
        finding = blocker(
            "container_engine_missing", f"{name} is needed.", evidence="It is not on PATH.", remedy=remedy
        )
        yield Stop(finding, ("container",))
    return engine or ""


def _check_selinux(ctx: Context, container: Container) -> Notes:
    """Yield a finding if SELinux may hinder the container. Podman labels containers by default; Docker does not."""
    selinux, is_podman = ctx.facts.get("selinux"), container.engine.endswith("podman")
    if not selinux or {"selinux_label", "host_ipc"} & set(container.relaxations):
        return
    own = "Add -e rocm_container_relax=selinux_label, which turns SELinux off for this container only."
    if selinux["container_use_devices"]:
        summary = "SELinux lets the container open the GPU, but may deny it the folders that are shared with it."
        remedy = f"{own} Or label a project's folder: chcon -R -t container_file_t <folder>."
        yield info("container_selinux_folders", summary, evidence="SELinux is enforcing.", remedy=remedy)
        return
    finding = (blocker if is_podman else warning)(
        "container_selinux",
        f"SELinux {'denies' if is_podman else 'may deny'} the container the GPU's device files.",
        evidence="It is enforcing, and container_use_devices is off.",
        remedy=f"{own} Or run sudo setsebool -P container_use_devices on, for all containers.",
    )
    yield Stop(finding, ("container",))


def _volumes(ctx: Context) -> Planning[list[str]]:
    volumes = list(ctx.settings.container_volumes)
    for volume in volumes:
        if not re.fullmatch(r"/[^:]*:/[^:]*(:[\w,]+)?", volume):
            remedy = "Write each as /on/the/host:/in/the/container, with :ro if you wish."
            yield Stop(invalid("rocm_container_volumes", repr(volume), remedy), ("container",))
    return volumes


def _relaxations(ctx: Context) -> Planning[list[str]]:
    if unknown := [name for name in ctx.settings.container_relax if name not in RELAXATIONS]:
        remedy = f"Give any of {', '.join(RELAXATIONS)}."
        yield Stop(invalid("rocm_container_relax", repr(unknown), remedy), ("container",))
    return [name for name in RELAXATIONS if name in ctx.settings.container_relax]
