"""The real parts of the lab. They are downloaded outside its namespace, with the ordinary clients."""

import fcntl
import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from plugins.module_utils._base.download import download
from plugins.module_utils._catalog.apps import APPS
from plugins.module_utils._catalog.frameworks import FRAMEWORKS

from . import pins, wheels
from .cache import FOLDER, STANDINS, cached, sh, write
from .seal import on_the_machine

MICROMAMBA_URL = "https://conda.anaconda.org/conda-forge/linux-64/micromamba-2.9.0-0.tar.bz2"
MICROMAMBA_SHA256 = "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd"
HOST_PYTHON = "3.13"  # Debian 13's
BENCH_PYTHON, BENCH_TORCH = "3.11", "torch==2.13.0+cpu"
SYSTEM_PACKAGES = (
    "apt-utils debian-archive-keyring gcc git gpg gpg-agent gpgv iproute2 iptables libc6-dev libdrm-dev mmdebstrap "
    "curl netavark openssh-client openssl podman runc"
)
# Like a fresh WSL distro, a host has python3 but no pip, venv, make, gpg or Ansible.
HOST_PACKAGES = "python3,python3-apt,sudo,openssh-server,ca-certificates,procps"
MIRRORED_PACKAGES = (
    "libatomic1 libquadmath0 python3-venv python3-pip-whl python3-setuptools python3-wheel sudo-rs rocminfo "
    "udev libnss-extrausers podman podman-compose crun uidmap libcap2-bin tinyproxy-bin "
    "build-essential cmake git python3-dev systemd lmod munge slurm-client slurmctld slurmd"
)


def system_packages(*more):
    """Install the programs that the lab is made with, if any is missing."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    with open(FOLDER / "apt.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        states = sh("dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n").splitlines()
        if missing := [name for name in (*SYSTEM_PACKAGES.split(), *more) if f"{name} installed" not in states]:
            print(f"lab: installing {', '.join(missing)}", file=sys.stderr)
            env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            sh(*on_the_machine(), "sh", "-c", "apt-get update || true")  # a dead source is no reason to stop
            sh(*on_the_machine(), "apt-get", "install", "--yes", "--no-install-recommends", *missing, env=env)


@cached(lambda: (HOST_PACKAGES, MIRRORED_PACKAGES))
def debian(folder):
    """A Debian 13 root file system, and the packages that its hosts may install later."""
    (folder / "debs").mkdir()
    hooks = (
        'rm -f "$1"/var/cache/apt/archives/*.deb',
        f'chroot "$1" apt-get install --yes --download-only --no-install-recommends {MIRRORED_PACKAGES}',
        f'mv "$1"/var/cache/apt/archives/*.deb "{folder}/debs"',
        'chroot "$1" useradd --create-home --shell /bin/bash --groups sudo,users student',
        'echo student:lab-password | chroot "$1" chpasswd',
    )
    options = ("--variant=apt", f"--include={HOST_PACKAGES}", *(f"--customize-hook={hook}" for hook in hooks))
    sh("unshare", "--mount", "mmdebstrap", *options, "trixie", folder / "root")


def micromamba():
    return Path(shutil.which("micromamba") or downloaded_micromamba() / "micromamba")


@cached(lambda: MICROMAMBA_SHA256)
def downloaded_micromamba(folder):
    with tarfile.open(download(MICROMAMBA_URL, folder / "package.tar.bz2", MICROMAMBA_SHA256)) as package:
        write(folder / "micromamba", package.extractfile("bin/micromamba").read(), 0o755)


def conda_create(prefix, *packages):
    """One at a time: two micromambas that share a package cache can damage it."""
    env = {**os.environ, "CONDA_PKGS_DIRS": str(FOLDER / "conda-packages")}
    with open(FOLDER / "conda.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        channel, pinned = ("--override-channels", "--channel=conda-forge"), pins.of_conda(micromamba(), packages)
        sh(micromamba(), "create", "--yes", "--quiet", "--prefix", prefix, *channel, *pinned, env=env)


@cached()
def cpu_torch(folder, python):
    """Real CPU PyTorch, in ``env``."""
    conda_create(folder / "env", f"python={python}", "pytorch-cpu", "torchvision")


@cached()
def products(folder):
    """Where the torch stand-in keeps large matrix products, whichever user runs it."""
    folder.chmod(0o777)


@cached(lambda: (debian(), (STANDINS / "kfd.c").read_bytes()))
def rocm_runtime(folder):
    """AMD's real runtime, 6.1.2 from Debian and 6.3.3 from conda-forge, and the library that poses as its driver."""
    for name in ("rocminfo", "libhsa-runtime64-1", "libhsakmt1", "libdrm2", "libdrm-amdgpu1", "libnuma1", "libelf1t64"):
        sh("dpkg-deb", "--extract", next((debian() / "debs").glob(f"{name}_*.deb")), folder / "debian")
    conda_create(folder / "conda", "rocr-runtime=6.3.3")
    (folder / "drm").symlink_to("/usr/include/libdrm")  # where kfd_ioctl.h looks for it
    sh("gcc", "-Wall", "-Werror", "-shared", "-fPIC", f"-I{folder}", "-o", folder / "kfd.so", STANDINS / "kfd.c")
    (folder / "drm").unlink()


@cached()
def powershell(folder):
    conda_create(folder / "env", "powershell")


@cached()
def shells(folder):
    conda_create(folder / "env", "zsh", "fish")


@cached()
def conda_channel(folder):
    """A channel with conda-forge's real Python and pip."""
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        for python in ("3.10", BENCH_PYTHON, "3.12", HOST_PYTHON):
            conda_create(Path(scratch, python), f"python={python}", "pip")
        records = [json.loads(path.read_text()) for path in Path(scratch).glob("*/conda-meta/*.json")]
    fields = "name version build build_number depends constrains license md5 sha256 size subdir noarch timestamp"
    for subdir in ("linux-64", "noarch"):
        index = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": {}}
        for record in (record for record in records if record["subdir"] == subdir):
            archive = next((FOLDER / "conda-packages").rglob(record["fn"]))
            write(folder / subdir / archive.name, archive.read_bytes())
            entry = {name: record[name] for name in fields.split() if record.get(name) is not None}
            index["packages.conda" if archive.suffix == ".conda" else "packages"][archive.name] = entry
        write(folder / subdir / "repodata.json", json.dumps(index))


@cached()
def conda_installer(folder):
    """A stand-in for Miniforge: a real installer with real conda, made by the tool that makes Miniforge."""
    recipe = {
        "name": "Miniforge3",
        "version": "0",
        "installer_type": "sh",
        "installer_filename": "installer.sh",
        "channels": ["conda-forge"],
        "specs": ["python=3.12", "conda", "pip"],
    }
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        tools = Path(scratch, "env")
        conda_create(tools, "constructor", "conda-standalone")
        write(Path(scratch, "construct.yaml"), json.dumps(recipe, indent=1))
        env = {**os.environ, "CONDA_PKGS_DIRS": f"{scratch}/pkgs"}
        sh(tools / "bin/constructor", "--output-dir", folder, "--cache-dir", f"{scratch}/cache", scratch, env=env)


@cached(lambda: [pins.of_pip(f"index-{python}") for python in (HOST_PYTHON, "3.12")])
def ansible_wheels(folder):
    """What ./run and the tests install on a host, for the stand-in of the general package index.

    Like the real one, it has both the uv that setup asks for and a newer one, which a user gets.
    """
    platforms = [f"--platform=manylinux_2_{minor}_x86_64" for minor in (17, 28, 34)]
    for python in (HOST_PYTHON, "3.12"):
        names = pins.of_pip(f"index-{python}")
        options = ("--only-binary=:all:", f"--python-version={python}", *platforms, "--dest", folder)
        sh(cpu_torch("3.12") / "env/bin/python", "-m", "pip", "download", "--quiet", *options, *names)


_TENSORFLOW = next(row for row in FRAMEWORKS if row.framework == "tensorflow")


@cached(lambda: (_TENSORFLOW.pins, _TENSORFLOW.limits))
def cpu_frameworks(folder):
    """Real TensorFlow and ONNX Runtime for the CPU, in ``env``. TensorFlow has the version and limits of AMD's."""
    conda_create(folder / "env", "python=3.12", "pip")
    pin = _TENSORFLOW.pins[0].partition("+")[0].replace("-rocm", "-cpu")
    sh(folder / "env/bin/python", "-m", "pip", "install", "--no-compile", pin, *_TENSORFLOW.limits, "onnxruntime")


@cached()
def cpu_jax(folder):
    conda_create(folder / "env", "python=3.12", "pip")
    sh(folder / "env/bin/python", "-m", "pip", "install", "--no-compile", "jax==0.11.2", "jaxlib==0.11.2")


_APPLICATIONS = [line for row in APPS if row.name in ("finetune", "whisper", "yolo") for line in row.packages]


@cached(lambda: (_APPLICATIONS, cpu_torch("3.12")))
def cpu_applications(folder):
    """Real applications on real CPU PyTorch, in ``env``."""
    system_packages("ffmpeg", "espeak-ng", "libgl1", "libglib2.0-0")
    sh(cpu_torch("3.12") / "env/bin/python", "-m", "venv", "--system-site-packages", folder / "env")
    sh(folder / "env/bin/python", "-m", "pip", "install", *_APPLICATIONS)


@cached()
def llama_cpp(folder):
    """conda-forge's build, which has Vulkan too. Mesa offers it a GPU in software."""
    system_packages("mesa-vulkan-drivers")
    conda_create(folder / "env", "llama.cpp=*=cpu*")


@cached(lambda: sys.version)
def ollama(folder):
    """conda-forge's build for the CPU, and zstandard's wheel in ``index``."""
    conda_create(folder / "env", "ollama=0.24.0=cpu*")
    system_packages("zstd")
    sh(sys.executable, "-m", "venv", folder / "pip")
    sh(folder / "pip/bin/pip", "download", "--quiet", "--dest", folder / "index", "zstandard")
    wheels.index(folder / "index")


@cached()
def windows_python(folder):
    """conda-forge's real Python for Windows, in ``env``; and an initialised Wine prefix."""
    system_packages("wine", "wine64", "libarchive-tools")
    conda_create(folder / "env", "--platform=win-64", "python=3.12")
    (folder / "env/DLLs/_wmi.pyd").unlink()  # it crashes Wine 8, and the module platform does without
    env = {**os.environ, "WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    sh("unshare", "--net", "sh", "-c", "wineboot --init && winecfg -v win10 && wineserver --wait", env=env)


@cached()
def cpu_torch_wheels(folder):
    """PyTorch's real CPU wheel and its dependencies. pip must know an index that has it: see docs/dev/speed.md."""
    platforms = [f"--platform={name}_x86_64" for name in ("manylinux_2_28", "manylinux2014", "linux")]
    options = ("--only-binary=:all:", f"--python-version={BENCH_PYTHON}", *platforms, "--dest", folder)
    sh(cpu_torch("3.12") / "env/bin/python", "-m", "pip", "download", "--quiet", *options, BENCH_TORCH)
    wheels.index(folder)


@cached()
def actionlint(folder):
    conda_create(folder / "env", "actionlint")


@cached()
def ansible_core(folder, python, requirement):
    conda_create(folder / "env", f"python={python}", "pip")
    sh(folder / "env/bin/python", "-m", "pip", "install", "--quiet", requirement)
