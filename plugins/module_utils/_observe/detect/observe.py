"""Everything that a plan needs to know about a host. Only reads; needs neither root, ROCm nor the network."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from platform import libc_ver
from typing import Any

from ..._base.host import Host
from ..._catalog.catalog import Catalog
from ..._formats.facts import DiskFacts, Facts, LockFacts, OtherEnvFacts, UserFacts
from ..._formats.lock import Lock
from ..._formats.paths import for_owner
from .. import cache
from ..env.freeze import freeze
from . import access, apt, claims, dnf, driver, files, jobs, native, platform, python, rocminfo, selinux, windows, wsl

DEFAULT_ENV_PATH = "~/.conda/envs/rocm-pytorch"
_VARIABLES = ("HSA_", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")


@dataclass(frozen=True)
class Query:
    """What to describe. The fields are the options of the module."""

    user: str | None = None
    other_users: list[str] = field(default_factory=list)
    group: str | None = None
    env_path: str = DEFAULT_ENV_PATH
    conda_executable: str | None = None
    kernel_packages: bool = False
    shared: bool = False
    other_env_paths: list[str] = field(default_factory=list)
    lock_paths: list[str] = field(default_factory=list)
    windows_env_path: str | None = None
    windows_python: str | None = None
    system_packages: list[str] = field(default_factory=list)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Query:
        return cls(**{each.name: options[each.name] for each in fields(cls)})


QUERY_OPTIONS = {
    "user": {"type": "str"},
    "other_users": {"type": "list", "elements": "str", "default": []},
    "group": {"type": "str"},
    "kernel_packages": {"type": "bool", "default": False},
    "shared": {"type": "bool", "default": False},
    "env_path": {"type": "str", "default": DEFAULT_ENV_PATH},
    "other_env_paths": {"type": "list", "elements": "str", "default": []},
    "lock_paths": {"type": "list", "elements": "str", "default": []},
    "windows_env_path": {"type": "str"},
    "windows_python": {"type": "str"},
    "conda_executable": {"type": "str"},
    "system_packages": {"type": "list", "elements": "str", "default": []},
    "timeout": {"type": "int", "default": 20},
}


def observe(host: Host, catalog: Catalog, query: Query) -> Facts:
    kind, wsl_kernel = platform.platform(host), platform.has_wsl_kernel(host)
    if wsl_kernel:
        in_wsl, gpus, others = wsl.observe(host, catalog)
    else:
        in_wsl, (gpus, others) = None, native.find_gpus(host, catalog, in_container=kind == "container")
    if not gpus or any(gpu["gfx"] is None for gpu in gpus):
        listed = rocminfo.find_gpus(host, catalog)
        targets = {gpu["device_id"]: gpu["gfx"] for gpu in listed if gpu["device_id"]}
        for gpu in gpus:
            gpu["gfx"] = gpu["gfx"] or targets.get(gpu["device_id"] or "")
        gpus = gpus or listed

    account = access.user(host, query.user)
    prefix = for_owner(query.env_path, account)
    if query.conda_executable is None:
        conda = python.conda(host, account["home"], shared=query.shared)
    else:
        named = for_owner(query.conda_executable, account)
        conda = python.describe_conda(host, named) if host.is_program(named) else None
    kernel = platform.kernel_release(host)
    other_envs = [_other_env(host, path, account) for path in query.other_env_paths]
    prefixes = [prefix, *(each["env"]["path"] for each in other_envs)]
    record = files.records(host, account["home"], prefixes)
    profile = os.path.dirname(in_wsl["config_path"] or "") if in_wsl else None
    packages = {*query.system_packages, *(name for row in catalog.apps.values() for name in row.system_packages)}
    rpms, env = dnf.observe(host, packages), python.environment(host, prefix)
    return Facts(
        platform=kind,
        wsl_kernel=wsl_kernel,
        kernel=kernel,
        machine=os.uname().machine,
        glibc=libc_ver()[1],
        distribution=platform.distribution(host),
        gpus=gpus,
        other_adapters=others,
        devices=access.devices(host),
        wsl=in_wsl,
        windows=windows.observe(host, profile, record["prefixes"], query.windows_env_path, query.windows_python)
        if profile
        else None,
        driver=None if wsl_kernel else driver.observe(host, kernel, rpms, ask=query.kernel_packages),
        user=account,
        other_users=[access.user(host, name) for name in query.other_users],
        group=access.group(host, query.group),
        container_engines={name: path for name in ("docker", "podman") if (path := host.which(name))},
        conda=conda,
        mamba=python.mamba(host, account["home"]) if conda and conda["executable"].endswith("/micromamba") else None,
        env=env,
        versions=python.env_versions(host, env),
        other_envs=other_envs,
        locks=[LockFacts(asked=path, lock=_lock(host, for_owner(path, account))) for path in query.lock_paths],
        jobs=jobs.observe(host, prefixes),
        is_claimed=claims.is_held(host),
        record=record,
        system_python=python.system_python(host),
        services=files.services(host),
        units=files.units(host),
        build_files=python.build_files(host),
        loader_has_rocm=b"/opt/rocm" in host.read_bytes("/etc/ld.so.cache"),
        has_ffmpeg=any(host.is_program(f"{folder}/ffmpeg") for folder in ("/usr/bin", "/usr/local/bin")),
        cache=cache.observe(host.path(account["home"])),
        disks={"system": disk(host, "/opt"), "home": disk(host, account["home"]), "env": disk(host, prefix)},
        apt=apt.observe(host, packages),
        dnf=rpms,
        selinux=selinux.observe(host),
        variables={name: value for name, value in host.environ.items() if name.startswith(_VARIABLES)},
        files=files.digests(host, prefixes),
        sharing=files.for_sharing(host, prefixes) if query.shared else None,
        query=asdict(query),
    )


def _other_env(host: Host, asked: str, owner: UserFacts) -> OtherEnvFacts:
    path = for_owner(asked, owner)
    env = python.environment(host, path)
    return OtherEnvFacts(asked=asked, env=env, versions=python.env_versions(host, env), disk=disk(host, path))


def _lock(host: Host, path: str) -> Lock | None:
    return freeze(host.path(host.resolve(path)))


def disk(host: Host, path: str) -> DiskFacts:
    while path != "/" and not host.exists(path):
        path = os.path.dirname(path)
    real = host.resolve(path)
    holders = [mount for mount in reversed(host.mounts()) if f"{real}/".startswith(f"{mount.point.rstrip('/')}/")]
    mount = max(holders, key=lambda holder: len(holder.point), default=None)
    return DiskFacts(
        mount=mount.point if mount else "/",
        type=mount.type if mount else "unknown",
        free_gb=round(shutil.disk_usage(host.path(path)).free / 1e9, 1),
    )
