"""Stand-in wheels and their indexes. Real pip installs them."""

import hashlib
import re
import zipfile
from urllib.parse import quote

from . import vendor
from .cache import STANDINS, write


def wheel(folder, name, version, *, tag="py3-none-any", requires=(), files=None):
    stem = f"{name.replace('-', '_')}-{version}"
    extras = sorted({extra for line in requires for extra in re.findall("extra == '(.*)'", line)})
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Provides-Extra: {extra}" for extra in extras] + [f"Requires-Dist: {line}" for line in requires]
    content = {
        **(files or {}),
        f"{stem}.dist-info/METADATA": "\n".join(metadata) + "\n",
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nGenerator: lab\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    record = f"{stem}.dist-info/RECORD"
    content[record] = "".join(f"{path},,\n" for path in (*content, record))
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-{tag}.whl", "w") as archive:
        for path, text in content.items():
            archive.writestr(path, text)
    return folder / f"{stem}-{tag}.whl"


def index(folder):
    """Write PEP 503 pages for the wheels in a folder."""
    pages = {}
    for path in sorted(folder.glob("*.whl")):
        link = f"../{quote(path.name)}#sha256={hashlib.sha256(path.read_bytes()).hexdigest()}"
        project = re.sub("[_.]", "-", path.name.split("-")[0]).lower()
        pages[project] = pages.get(project, "") + f'<a href="{link}">{path.name}</a>\n'
    for project, links in pages.items():
        write(folder / project / "index.html", f"<!DOCTYPE html>\n{links}")


def _torch_files():
    return {
        "torch/__init__.py": (STANDINS / "torch_init.py").read_text(),
        "torch/hip_device.py": (STANDINS / "hip_device.py").read_text(),
    }


def _tags(pythons):
    return [f"cp{python}-cp{python}-linux_x86_64" for python in pythons.split()]


def amd_index(folder, builds, targets=vendor.TARGETS):
    wheel(folder, "numpy", "2.3.0")
    for rocm, torch, vision, audio, pythons in builds:
        local = f"+rocm{rocm}"
        bridge = {"_rocm_sdk_core/lib/librocdxg.so.1": "stand-in"} if rocm.startswith("10.") else {}
        wheel(folder, "rocm-sdk-core", rocm, files=bridge)
        wheel(folder, "rocm-sdk-libraries", rocm)
        parts = [f"rocm-sdk-device-{target}=={rocm}; extra == 'device-{target}'" for target in targets]
        parts += [f"rocm-sdk-core=={rocm}", f"rocm-sdk-libraries=={rocm}; extra == 'libraries'"]
        wheel(folder, "rocm", rocm, requires=parts)
        wheel(folder, "triton", f"3.7.0{local}", files={"triton/__init__.py": "BUILD = 'rocm'"})
        for target in targets:
            wheel(folder, f"rocm-sdk-device-{target}", rocm)
            wheel(folder, f"amd-torch-device-{target}", torch + local, requires=[f"rocm-sdk-device-{target}=={rocm}"])
            wheel(folder, f"amd-torchvision-device-{target}", vision + local)

        def packs(name, version):
            return [f"amd-{name}-device-{target}=={version}; extra == 'device-{target}'" for target in targets]

        needs = [f"rocm-sdk-core=={rocm}", f"triton==3.7.0{local}", *packs("torch", torch + local)]
        for tag in _tags(pythons):
            wheel(folder, "torch", torch + local, tag=tag, requires=needs, files=_torch_files())
        if rocm in ("10.1.0", "10.2.0"):
            files = {"torch/__init__.py": (STANDINS / "windows_torch.py").read_text()}
            wheel(folder, "torch", torch + local, tag="cp312-cp312-win_amd64", requires=needs, files=files)
        wheel(folder, "torchvision", vision + local, requires=["torch", "numpy", *packs("torchvision", vision + local)])
        wheel(folder, "torchaudio", audio + local)
    index(folder)


def whole_builds(folder, local, versions, pythons, targets):
    """Builds that hold the kernels for a fixed list of targets."""
    torch, vision, audio = (f"{version}+{local}" for version in versions)
    files = {**_torch_files(), "torch/targets": " ".join(f"gfx{target}" for target in targets.split())}
    for tag in _tags(pythons):
        wheel(folder, "torch", torch, tag=tag, files=files)
    wheel(folder, "torchvision", vision, requires=["torch", "numpy"])
    wheel(folder, "torchaudio", audio)
    for version in ("1.26.4", "2.3.0"):
        wheel(folder, "numpy", version)
    index(folder)


def amd_folder(folder, pythons, names):
    """These wheels carry a runtime for /dev/kfd, and find their dependencies in the general index."""
    for name, version in (stem.split("-") for stem in names.split()):
        files = {"triton/__init__.py": "BUILD = 'rocm'"} if "triton" in name else {}
        if name == "torch":
            files = {**_torch_files(), "torch/lib/libhsa-runtime64.so": "kfd"}
        for tag in _tags(pythons):
            wheel(folder, name, version, tag=tag, files=files, requires=["numpy"] if name == "torchvision" else [])


def frameworks(folder, releases):
    """They cannot compute. Like the real ones, they load only if the process began with ROCm on the loader's path."""
    code = "assert b'_rocm_sdk_libraries/lib' in open('/proc/self/environ', 'rb').read(), 'libhipsparse.so.4'"
    for rocm, projects in releases.items():
        for name, version in projects:
            module = name.removesuffix("-rocm").replace("-", "_")
            wheel(folder, name, f"{version}+rocm{rocm}", files={f"{module}/__init__.py": code})
    index(folder)


def general_index(folder):
    """Like the real one: a newer torch that is built for CUDA, and placeholders under the device packs' names."""
    wheel(
        folder, "torch", "2.16.0", requires=["triton==3.9.0"], files={"torch/__init__.py": "raise SystemExit('CUDA')"}
    )
    wheel(folder, "triton", "3.9.0", files={"triton/__init__.py": "BUILD = 'cuda'"})
    wheel(folder, "torchvision", "0.31.0", requires=["torch==2.16.0"])
    wheel(folder, "torchaudio", "2.16.0", requires=["torch==2.16.0"])
    wheel(folder, "amd-torch-device-gfx1100", "0.0.1.dev0")
    wheel(folder, "needs-torch", "1.0", requires=["torch>=2", "torchvision"])
    wheel(folder, "needs-newest-torch", "1.0", requires=["torch>=2.16"])
    wheel(folder, "tensorflow", "2.22.0", files={"tensorflow/__init__.py": "raise SystemExit('CUDA')"})
    wheel(folder, "onnxruntime", "1.29.0", files={"onnxruntime/capi/libonnxruntime.so.1.29.0": "stand-in"})
    for version in ("1.0", "2.0"):
        wheel(folder, "plain", version, files={"plain.py": f"VERSION = {version!r}"})
    for version in ("1.26.4", "2.5.0"):
        wheel(folder, "numpy", version)
    index(folder)
