"""Real compilers, drivers and libraries for AMD's cards that can be asked without one."""

from . import supplies
from .cache import cached, sh, write

_RADV = "bash dash libc-bin base-files llama.cpp-tools libggml0-backend-vulkan mesa-vulkan-drivers mesa-drm-shim"


def _pip(python, folder, *arguments):
    sh(python, "-m", "pip", "install", "--quiet", "--no-compile", "--target", folder, *arguments)


def python():
    return supplies.cpu_torch("3.12") / "env/bin/python"


@cached()
def triton(folder, series):
    """PyPI's Triton, which has the compiler for AMD too. Before 3.2 it imports setuptools."""
    _pip(python(), folder, "--no-deps", f"triton=={series}.*", "setuptools")


@cached()
def bitsandbytes(folder):
    _pip(python(), folder, "--no-deps", "bitsandbytes", "zstandard")


@cached()
def ray(folder):
    _pip(python(), folder, "ray")


@cached()
def torchaudio(folder, reader):
    """PyPI's torchaudio, without its libraries for CUDA, and a package that reads files for it."""
    _pip(python(), folder, "--no-deps", "torchaudio==2.11.*", reader)
    for library in folder.glob("torchaudio/lib/*.so"):
        library.unlink()


@cached()
def radv(folder):
    """A root with Debian testing's llama.cpp and Mesa, whose shim lets the real RADV drive a pretend card."""
    mirror = sh("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[0]
    key = "/usr/share/keyrings/debian-archive-keyring.gpg"
    write(folder / "sources.list", f"deb [signed-by={key}] {mirror} forky main\n")
    write(folder / "status", "")
    for name in ("lists/partial", "cache/archives/partial", "none", "root/proc", "root/sys", "root/dev", "root/tmp"):
        (folder / name).mkdir(parents=True)
    places = {"Etc::sourcelist": "sources.list", "Etc::sourceparts": "none", "State::lists": "lists"}
    places |= {"State::status": "status", "Cache": "cache"}
    apt = ["apt-get", *(f"-oDir::{name}={folder / place}" for name, place in places.items())]
    sh(*apt, "update")
    sh(*apt, "install", "--yes", "--download-only", "--no-install-recommends", *_RADV.split())
    for name in ("bin", "sbin", "lib", "lib64"):
        (folder / "root/usr" / name).mkdir(parents=True)
        (folder / "root" / name).symlink_to(f"usr/{name}")
    for deb in folder.glob("cache/archives/*.deb"):
        sh("sh", "-ec", 'dpkg --fsys-tarfile "$0" | tar -C "$1" -x --keep-directory-symlink', deb, folder / "root")
        deb.unlink()
    sh("chroot", folder / "root", "ldconfig")
