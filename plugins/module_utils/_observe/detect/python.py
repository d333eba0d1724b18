"""The conda, the Python and the environment that are already there. Nothing is executed."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..._base.host import Host
from ..._formats import tuned, undo
from ..._formats.facts import CondaFacts, EnvFacts, MambaFacts, PythonFacts, VersionFacts, absent_env
from ..env import entering, health, kit, listing, versions
from ..env.contents import conda_packages, distributions, is_unfinished, python_version, site_packages

_BASES = ("miniforge3", "mambaforge", "miniconda3", "anaconda3")
_SIGNS_OF_ENVIRONMENT = ("conda-meta/history", "bin/python", "python.exe", "Scripts/python.exe")
_TORCH_FAMILY = re.compile(
    r"(py|lib)?torch|triton|amd-torch|rocm|tensorflow-rocm|jax-rocm|onnxruntime-ep-|numpy$|pip$|soundfile$"
)


def conda(host: Host, home: str, *, shared: bool = False) -> CondaFacts | None:
    """Find a conda, mamba or micromamba, the user's own first. Search known folders too: PATH seldom has one."""
    recorded = host.read(f"{home}/.conda/environments.txt").splitlines()
    folders = [
        *(f"{home}/{base}/bin" for base in _BASES),
        *(f"{home}/{folder}" for folder in (".local/bin", "bin")),
        *(f"{prefix}/bin" for prefix in recorded if prefix.startswith("/")),
        *host.search_path(),
        *(f"/opt/{base}/bin" for base in ("conda", *_BASES)),
    ]
    for folder in (each for each in folders if not (shared and each.startswith(f"{home}/"))):  # closed to others
        base = os.path.dirname(folder)
        for name in ("mamba", "conda", "micromamba"):
            if host.is_program(f"{folder}/{name}") and not is_unfinished(host.path(base)):
                return describe_conda(host, f"{folder}/{name}")
    return None


def mamba(host: Host, home: str) -> MambaFacts:
    """Return where micromamba looks for names. Unlike conda, it does not look in ~/.conda/envs."""
    root = f"{home}/micromamba" if host.exists(f"{home}/micromamba/envs") or _is_root_in_bashrc(host, home) else ""
    folder = f"{root or f'{home}/.local/share/mamba'}/envs"
    return MambaFacts(folder=folder, names=list(host.list(folder)))


def _is_root_in_bashrc(host: Host, home: str) -> bool:
    """Tell whether ~/micromamba is the root, as micromamba's installer makes it."""
    return bool(re.search(r"MAMBA_ROOT_PREFIX=\S*/micromamba\b", host.read(f"{home}/.bashrc")))


def describe_conda(host: Host, executable: str) -> CondaFacts:
    base = os.path.dirname(os.path.dirname(host.resolve(executable)))
    is_base = host.exists(f"{base}/conda-meta") and host.exists(f"{base}/bin/activate")
    return CondaFacts(executable=executable, base=base if is_base else None)


def environment(host: Host, path: str) -> EnvFacts:
    prefix = host.path(path)
    if is_unfinished(prefix):
        return absent_env(path)
    # Without any of these, it is what uninstall has left of an environment: the user's conda-meta/pinned, say.
    is_whole = any(os.path.lexists(prefix / name) for name in _SIGNS_OF_ENVIRONMENT)
    if is_whole and host.exists(f"{path}/conda-meta"):
        kind = "conda"
    elif is_whole and host.exists(f"{path}/pyvenv.cfg"):
        kind = "venv"
    else:
        kind = "other" if host.list(path) or os.path.isfile(prefix) else "absent"
    site = site_packages(prefix)
    installed = distributions(site) if site else {}
    env = EnvFacts(
        path=path,
        kind=kind,
        python_version=python_version(prefix),
        packages={name: found.version for name, found in installed.items() if _TORCH_FAMILY.match(name)},
        conda_packages=sorted(filter(_TORCH_FAMILY.match, conda_packages(prefix))),
        health=health.observe(prefix),
        kit=kit.observe(prefix),
        tuned=tuned.read(prefix, tuned.BESIDE_LAUNCHER if kind == "other" and not site else tuned.FILE),
        listing=listing.observe(prefix),
        has_ffmpeg=host.is_program(f"{path}/bin/ffmpeg"),
        is_changing=undo.is_open(prefix),
        image=entering.image_of(host.read(f"{path}/run")) if kind == "other" else "",
    )
    return {**env, "layout": kit.layout(prefix)} if site else env


def with_kit(prefix: Path) -> EnvFacts:
    """Return only those facts of an environment that our own files in it are compared with."""
    env: EnvFacts = {**absent_env(str(prefix)), "python_version": python_version(prefix), "kit": kit.observe(prefix)}
    return {**env, "layout": kit.layout(prefix), "listing": listing.observe(prefix)}


def env_versions(host: Host, env: EnvFacts) -> VersionFacts | None:
    path = env["path"]
    link = host.path(path)
    if os.path.lexists(link) and versions.current(link) is None:
        return None
    current, folders = versions.current(link), {n: f"{path}{versions.SUFFIX}/{n}" for n in versions.numbers(link)}
    envs: dict[str, EnvFacts] = {
        number: {**env, "path": folder}
        if number == current and not is_unfinished(host.path(folder))
        else environment(host, folder)
        for number, folder in folders.items()
    }
    return VersionFacts(current=current if current in envs else None, previous=versions.previous(link), envs=envs)


def system_python(host: Host) -> PythonFacts | None:
    """Return the facts of the system's Python. If python3 is too old, as on RHEL 8 and 9, take a newer one."""
    path = "/usr/bin/python3"
    if not re.fullmatch(r"python3\.[0-9]{2}", os.path.basename(host.resolve(path))):
        path = next(filter(host.is_program, (f"{path}.{minor}" for minor in (12, 13, 14, 11, 10))), path)
    version = re.fullmatch(r"python(3\.[0-9]+)", os.path.basename(host.resolve(path) if path.endswith("n3") else path))
    if not version:
        return None
    # Debian and Ubuntu move ensurepip into python3-venv.
    complete = any(host.exists(f"/usr/{lib}/python{version[1]}/ensurepip/__init__.py") for lib in ("lib", "lib64"))
    return PythonFacts(path=path, version=version[1], can_make_venv=complete)


def build_files(host: Host) -> list[str]:
    """Return which of the compiler and headers that Triton needs are there. Ignore PATH, since sudo changes it."""
    python = system_python(host)
    compilers = (f"{folder}/{name}" for folder in ("/usr/bin", "/usr/local/bin") for name in ("gcc", "clang"))
    found = {
        "gcc": any(map(host.is_program, compilers)),
        "libc6-dev": host.exists("/usr/include/stdlib.h"),
        "python3-dev": python and host.exists(f"/usr/include/python{python['version']}/Python.h"),
    }
    return [name for name in found if found[name]]
