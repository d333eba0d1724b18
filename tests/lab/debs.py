"""Stand-in packages in really signed apt repositories."""

import contextlib
import functools
import os
import shutil
import tempfile
from pathlib import Path

from . import vendor
from .cache import STANDINS, sh, write
from .machines import Workstation

_HIPCC = "#!/bin/sh\necho stand-in hipcc\n"
BUILD_MODULES = 'for each in /lib/modules/*/build; do dkms autoinstall -k "$(basename "$(dirname "$each")")"; done'


class Signer:
    """A throwaway gpg with one key for each name."""

    def __init__(self, home):
        self.home = home

    def gpg(self, *arguments, **options):
        return sh("gpg", "--homedir", self.home, "--batch", "--quiet", "--yes", *arguments, **options)

    def create(self, name):
        self.gpg("--passphrase", "", "--quick-generate-key", f"<{name}@lab.test>", "rsa3072", "sign", "never")

    def fingerprint(self, name):
        rows = self.gpg("--with-colons", "--fingerprint", f"<{name}@lab.test>").splitlines()
        return next(row.split(":")[9] for row in rows if row.startswith("fpr"))

    def armoured(self, name):
        return self.gpg("--armor", "--export", f"<{name}@lab.test>")

    def binary(self, name):
        self.gpg("--output", self.home / "export", "--export", f"<{name}@lab.test>")
        return (self.home / "export").read_bytes()

    def sign(self, name, text):
        return self.gpg("--local-user", f"<{name}@lab.test>", "--digest-algo", "SHA512", "--clearsign", input=text)


@contextlib.contextmanager
def signer(*names):
    with tempfile.TemporaryDirectory() as home:
        result = Signer(Path(home))
        try:
            for name in names:
                result.create(name)
            yield result
        finally:
            sh("gpgconf", "--homedir", home, "--kill", "gpg-agent")


def deb(folder, name, version, *, files=None, links=None, postinst=None, prerm=None, architecture="amd64", **fields):
    control = {"Package": name, "Version": version, "Architecture": architecture, "Maintainer": "lab <lab@lab.test>"}
    control |= {field.capitalize(): value for field, value in fields.items()} | {"Description": "A stand-in"}
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        write(root / "DEBIAN/control", "".join(f"{field}: {value}\n" for field, value in control.items()))
        for path, content in (files or {}).items():
            write(root / path.lstrip("/"), content, 0o755 if "/bin/" in path else 0o644)
        for path, target in (links or {}).items():
            (root / path.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            os.symlink(target, root / path.lstrip("/"))
        if settings := [path for path in files or {} if path.startswith("/etc/")]:
            write(root / "DEBIAN/conffiles", "\n".join(settings) + "\n")
        for kind, script in (("postinst", postinst), ("prerm", prerm)):
            if script:
                write(root / "DEBIAN" / kind, f"#!/bin/sh\nset -e\n{script}\n", 0o755)
        folder.mkdir(parents=True, exist_ok=True)
        sh(
            "dpkg-deb",
            "--root-owner-group",
            "-Zgzip",
            "--build",
            root,
            folder / f"{name}_{version.rpartition(':')[2]}_{architecture}.deb",
        )


def publish(folder, suites, origin, keys, key):
    """Index and sign the packages in ``folder/pool``."""
    (folder / "pool").mkdir(parents=True, exist_ok=True)
    packages = sh("apt-ftparchive", "packages", "pool", cwd=folder)
    for suite in suites:
        dist = folder / "dists" / suite
        write(dist / "main/binary-amd64/Packages", packages)
        (dist / "InRelease").unlink(missing_ok=True)
        fields = {"Origin": origin, "Suite": suite, "Codename": suite, "Components": "main", "Architectures": "amd64"}
        options = [f"-oAPT::FTPArchive::Release::{name}={value}" for name, value in fields.items()]
        write(dist / "InRelease", keys.sign(key, sh("apt-ftparchive", *options, "release", dist)))


@functools.cache
def shared_library(name, source="int stand_in;"):
    with tempfile.TemporaryDirectory() as scratch:
        sh("gcc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", f"{scratch}/lib", "-xc", "-", input=source)
        return Path(scratch, "lib").read_bytes()


def _unlink(series, name):
    """A package takes back the link that it has made, unless another release has it by now."""
    return f'[ "$(readlink /opt/rocm/{name})" != core-{series}/{name} ] || rm /opt/rocm/{name}'


def core_sdk(folder, all_series, keys):
    first, *others = (folder / name for name in vendor.DISTRIBUTIONS)
    for series in all_series:
        prefix, version = f"/opt/rocm/core-{series}", f"{series}.0-1"
        files = {f"{prefix}/lib/libamdhip64.so.7": shared_library("libamdhip64.so.7")}
        if series in ("10.1", "10.2"):
            files[f"{prefix}/lib/librocdxg.so"] = shared_library("librocdxg.so")
        link = f"[ -d /opt/rocm/lib ] && [ ! -L /opt/rocm/lib ] || ln -sfn core-{series}/lib /opt/rocm/lib"
        deb(
            first / "pool",
            f"amdrocm-runtime{series}",
            version,
            files=files,
            postinst=link,
            prerm=_unlink(series, "lib"),
        )
        for target in vendor.TARGETS:
            deb(first / "pool", f"amdrocm{series}-{target}", version, depends=f"amdrocm-runtime{series}")
            deb(first / "pool", f"amdrocm-core-dev{series}-{target}", version, depends=f"amdrocm-llvm{series}")
        compiler = {"files": {f"{prefix}/bin/hipcc": _HIPCC}, "postinst": f"ln -sfn core-{series}/bin /opt/rocm/bin"}
        deb(first / "pool", f"amdrocm-llvm{series}", version, prerm=_unlink(series, "bin"), **compiler)
    publish(first, ["stable"], "AMD ROCm", keys, "amd")
    for other in others:
        other.symlink_to(first.name)


def radeon(site, keys):
    """repo.radeon.com: the legacy releases, and the installers and drivers of all."""
    for directory, installer in vendor.INSTALLERS.items():
        number = tuple(map(int, directory.split(".")))
        suites = vendor.DRIVERS.get(directory, "jammy noble" if number >= (6, 2) else "jammy").split()
        companion = f"graphics/{directory.replace('7.2.2', '7.2.1')}" if number[0] == 7 else f"amdgpu/{directory}"
        if directory not in vendor.DRIVERS:
            _legacy(site / "rocm/apt" / directory, site / companion / "ubuntu", directory)
            for folder in (site / "rocm/apt" / directory, site / companion / "ubuntu"):
                publish(folder, suites, "repo.radeon.com", keys, "radeon")
        for suite in suites if installer else ():
            files = _installer_files(directory, companion, suite, keys)
            folder = site / "amdgpu-install" / directory / "ubuntu" / suite
            deb(folder, "amdgpu-install", installer, architecture="all", files=files)
    for directory, suites in vendor.DRIVERS.items():
        folder = site / "amdgpu" / directory / "ubuntu"
        scripts = {"postinst": BUILD_MODULES, "prerm": "dkms remove amdgpu --all"}
        needs = f"dkms, amdgpu-dkms-firmware (= {directory}.0.0-1)"
        deb(folder / "pool", "amdgpu-dkms", f"1:{driver_version(directory)}-1", depends=needs, **scripts)
        deb(folder / "pool", "amdgpu-dkms-firmware", f"{directory}.0.0-1")
        publish(folder, suites.split(), "repo.radeon.com", keys, "radeon")


def installers_rocm(site, core_sdk_folder, keys):
    """The Core SDK as amdgpu-install 31 gets it. The script appends the target to the name amdrocm."""
    for directory, (path, series) in vendor.INSTALLERS_ROCM.items():
        for target in vendor.TARGETS:
            deb(site / path / "pool", f"amdrocm-{target}", f"{series}.0-1", depends=f"amdrocm{series}-{target}")
        for package in (core_sdk_folder / vendor.DISTRIBUTIONS[0]).glob(f"pool/*_{series}.0-1_*"):
            os.link(package, site / path / "pool" / package.name)
        publish(site / path, vendor.DRIVERS[directory].split(), "repo.radeon.com", keys, "radeon")


def driver_version(name):
    """The real one of 31.60 is 7.1.9.31600000. The first three numbers differ for each driver."""
    return "7.1.9." + "".join(part.zfill(2) for part in name.split(".")).ljust(8, "0")


def _legacy(main, second, directory):
    """``rocm`` needs AMD's rocminfo, whose version is lower than the distribution's."""
    major, minor, patch = [*map(int, directory.split(".")), 0][:3]
    release, build = f"{major}.{minor}.{patch}", f"{major}{minor:02}{patch:02}-1"
    prefix = f"/opt/rocm-{release}"
    runtime = f"{prefix}/lib/libhsa-runtime64.so.1"
    core = {"files": {f"{prefix}/.info/version": release}, "links": {"/opt/rocm": prefix}}
    deb(main / "pool", "rocm-core", f"{release}.{build}", **core)
    deb(main / "pool", "hsa-rocr", f"1.15.0.{build}", depends="rocm-core", files={runtime: "kfd"})
    deb(main / "pool", "rocminfo", f"1.0.0.{build}", depends="hsa-rocr")
    meta = "rocm" if major >= 6 else "rocm-hip-libraries"
    libraries = {f"{prefix}/lib/libroctx64.so.4": shared_library("libroctx64.so.4")}
    # As in ROCm/clr, opencl/packaging. No other package of the release tells the loader where its libraries are.
    conf = "/etc/ld.so.conf.d/10-rocm-opencl.conf"
    scripts = {"postinst": f"echo {prefix}/lib > {conf} && ldconfig", "prerm": f"rm -f {conf} && ldconfig"}
    deb(main / "pool", "rocm-opencl", f"2.0.0.{build}", depends="rocm-core", **scripts)
    needs = f"rocm-core, rocminfo (= 1.0.0.{build})" + ", rocm-opencl" * (meta == "rocm")
    deb(main / "pool", meta, f"{release}.{build}", depends=needs, files=libraries)
    deb(main / "pool", "rocm-hip-sdk", f"{release}.{build}", depends=meta, files={f"{prefix}/bin/hipcc": _HIPCC})
    deb(second / "pool", "amdgpu-dkms", f"6.12.12.{build}")
    if directory in vendor.WITH_WSL_RUNTIME:
        swaps = {"provides": "hsa-rocr", "conflicts": "hsa-rocr", "replaces": "hsa-rocr", "depends": "rocm-core"}
        deb(second / "pool", "hsa-runtime-rocr4wsl-amdgpu", f"25.10-{build}", files={runtime: "wsl"}, **swaps)


def _installer_files(directory, companion, suite, keys):
    line = f"deb [arch=amd64 signed-by=/etc/apt/keyrings/rocm.gpg] https://repo.radeon.com/{{}} {suite} main\n"
    rocm = vendor.INSTALLERS_ROCM.get(directory, [f"rocm/apt/{directory}"])[0]
    return {
        "/usr/bin/amdgpu-install": (STANDINS / "amdgpu-install.sh").read_text(),
        "/etc/apt/keyrings/rocm.gpg": keys.binary("radeon"),
        "/etc/apt/sources.list.d/rocm.list": line.format(rocm),
        "/etc/apt/sources.list.d/amdgpu.list": line.format(f"{companion}/ubuntu"),
        "/etc/apt/preferences.d/repo-radeon-pin-600": "Package: *\nPin: release o=repo.radeon.com\nPin-Priority: 600\n",
    }


def bridge(path):
    files = {
        "/opt/rocm/lib/librocdxg.so": shared_library("librocdxg.so"),
        "/etc/ld.so.conf.d/rocdxg.conf": "/opt/rocm/lib\n",
    }
    deb(path.parent, "rocdxg-roct", "1.2.2", files=files)


def distribution_mirror(folder, packages, keys):
    """Debian's real packages, and a stand-in for the headers of the kernel that workstations pretend to run."""
    shutil.copytree(packages, folder / "pool", copy_function=os.link, dirs_exist_ok=True)
    headers = {f"/usr/lib/modules/{Workstation.kernel}/build/Makefile": ""}
    deb(folder / "pool", "dkms", "1", files={"/usr/bin/dkms": (STANDINS / "dkms.sh").read_text()})
    deb(folder / "pool", f"linux-headers-{Workstation.kernel}", "1", files=headers)
    publish(folder, ["stable"], "Debian", keys, "distribution")
