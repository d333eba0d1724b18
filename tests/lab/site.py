"""Everything that the lab's server offers, in one folder for each host name."""

import hashlib
import json
import os
import shutil

from . import apps, conda_packages, debs, images, rpms, supplies, vendor, wheels, windows
from .cache import HERE, STANDINS, cached, sh, write

DISTRIBUTION, CONDA, GENERAL_INDEX = "distribution.lab.test", "conda.lab.test", "index.lab.test"
_SERVED = (
    "comfyui_main.py dkms.sh jupyter_lab.py llama_server.py torchaudio_init.py torchcodec.py "
    "amdgpu-install.sh dxcore.c hip_device.py miniforge.sh rocm_sdk.py rocm_setup.py torch_init.py windows_torch.py"
).split()


def _inputs():
    sources = [
        HERE / name
        for name in (
            "apps.py",
            "conda_packages.py",
            "debs.py",
            "images.py",
            "rpms.py",
            "site.py",
            "vendor.py",
            "wheels.py",
            "windows.py",
        )
    ] + sorted(STANDINS / name for name in _SERVED)
    parts = (supplies.debian(), supplies.conda_channel(), supplies.conda_installer(), supplies.ansible_wheels())
    return [path.read_bytes() for path in sources], parts


@cached(_inputs)
def site(folder):
    www = folder / "www"
    with debs.signer("amd", "radeon", "distribution") as keys:
        for path, key in vendor.KEYS.items():
            write(www / path, keys.armoured(key))
        for path, series in vendor.CORE_SDK.items():
            debs.core_sdk(www / path, series, keys)
        debs.radeon(www / "repo.radeon.com", keys)
        debs.installers_rocm(www / "repo.radeon.com", www / "stable.repo.amd.com/rocm/core/packages", keys)
        apps.system_packages(www / DISTRIBUTION / "pool")
        debs.distribution_mirror(www / DISTRIBUTION, supplies.debian() / "debs", keys)
        supplies.system_packages("rpm", "createrepo-c")
        rpms.publish(www, DISTRIBUTION, supplies.debian() / "debs", keys)
        write(folder / "distribution.gpg", keys.binary("distribution"))
        amd, radeon = keys.fingerprint("amd"), keys.fingerprint("radeon")
    debs.bridge(www / vendor.BRIDGE)

    for path, builds in vendor.AMD_INDEXES.items():
        wheels.amd_index(www / path, builds)
    for name, (pythons, files) in vendor.WHEEL_FOLDERS.items():
        wheels.amd_folder(www / "repo.radeon.com/rocm/manylinux" / name, pythons, files)
    for family, targets in vendor.PREVIEWS.items():
        trio = ("2.11.0", "0.26.0", "2.11.0")
        wheels.whole_builds(www / "repo.amd.com/rocm/whl" / family, "rocm7.13.0", trio, "312", targets)
    for *trio, first, last, indexes in vendor.UPSTREAM:
        pythons = " ".join(f"3{minor}" for minor in range(first, last + 1))
        for path, targets in indexes.items():
            folder_of_build, triton = www / "download.pytorch.org/whl" / path, vendor.UPSTREAM_TRITONS.get(trio[0])
            wheels.whole_builds(folder_of_build, path.split("/")[-1], trio, pythons, targets, triton)
    for path, releases in vendor.FRAMEWORKS.items():
        wheels.frameworks(www / path, releases)
    windows.publish(www)
    images.publish(www, supplies.debian())
    shutil.copytree(supplies.ansible_wheels(), www / GENERAL_INDEX / "simple", copy_function=os.link)
    (www / GENERAL_INDEX / "bench").mkdir()  # where the benchmark mounts its wheels
    app_rows = apps.publish(www, www / GENERAL_INDEX / "simple")
    wheels.general_index(www / GENERAL_INDEX / "simple")

    shutil.copytree(supplies.conda_channel(), www / CONDA / "conda-forge", copy_function=os.link)
    conda_packages.add_to(www / CONDA / "conda-forge")
    for path, target in zip(
        vendor.TUNA, (DISTRIBUTION, f"{CONDA}/conda-forge", f"{GENERAL_INDEX}/simple"), strict=True
    ):
        (www / path).parent.mkdir(parents=True, exist_ok=True)
        (www / path).symlink_to(os.path.relpath(www / target, (www / path).parent))
    (www / vendor.MINIFORGE).parent.mkdir(parents=True, exist_ok=True)
    os.link(supplies.conda_installer() / "installer.sh", www / vendor.MINIFORGE)
    write(www / vendor.MINICONDA, "exit 1 # a stand-in that is only ever checksummed\n")

    # Nobody but AMD can sign with AMD's key, so the lab's hosts are told of the stand-ins' fingerprints and
    # checksums, as the user of a re-signed mirror would. Every URL stays the default one.
    def sha256(path):
        return {"sha256": hashlib.sha256((www / path).read_bytes()).hexdigest()}

    folder_at_tuna, name = www / vendor.TUNA_MINIFORGE, vendor.NEWER_MINIFORGE
    write(folder_at_tuna / f"{name}.sha256", f"{sha256(vendor.MINIFORGE)['sha256']}  ./{name}\n")
    os.link(www / vendor.MINIFORGE, folder_at_tuna / name)
    write(folder_at_tuna / "index.html", "".join(f'<a href="{each}">{each}</a>' for each in os.listdir(folder_at_tuna)))

    extra = {
        "keys": {"stable": {"fingerprint": amd}, "multi-arch": {"fingerprint": amd}, "radeon": {"fingerprint": radeon}},
        "apps": app_rows,
        "downloads": {
            "rocdxg": sha256(vendor.BRIDGE),
            "miniforge": sha256(vendor.MINIFORGE),
            "miniforge-windows": sha256(vendor.MINIFORGE_WINDOWS),
            "miniconda": sha256(vendor.MINICONDA),
        },
    }
    write(folder / "settings.json", json.dumps({"rocm_catalog_extra": extra}))
    _certificates(folder, os.listdir(www))
    write(folder / "libdxcore.so", debs.shared_library("libdxcore.so", (STANDINS / "dxcore.c").read_text()))


def _certificates(folder, names):
    def create(name, *options):
        key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / f"{name}.key")
        certificate = ("-x509", "-days", "3650", "-subj", f"/CN=lab {name}", "-out", folder / f"{name}.pem")
        sh("openssl", "req", *key, *certificate, *options)

    create("ca", "-addext", "keyUsage=critical,keyCertSign")
    alternatives = "subjectAltName=" + ",".join(f"DNS:{name}" for name in names)
    signed = ("-CA", folder / "ca.pem", "-CAkey", folder / "ca.key")
    create("server", *signed, "-addext", alternatives, "-addext", "basicConstraints=CA:FALSE")
    (folder / "ca.key").unlink()
