"""Stand-in wheels and their indexes. Real pip installs them."""

import hashlib
import io
import json
import re
import shutil
import tarfile
import tempfile
import venv
import zipfile
from base64 import urlsafe_b64encode
from urllib.parse import quote

from . import vendor
from .cache import STANDINS, cached, sh, write

LINUX, WINDOWS = "py3-none-linux_x86_64", "py3-none-win_amd64"
SHARED_FILE = "_rocm_sdk_libraries/__init__.py"


def wheel(folder, name, version, *, tag="py3-none-any", requires=(), files=None):
    stem = f"{name.replace('-', '_')}-{version}"
    extras = sorted({extra for line in requires for extra in re.findall('extra == "(.*?)"', line)})
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Provides-Extra: {extra}" for extra in extras] + [f"Requires-Dist: {line}" for line in requires]
    content = {
        **(files or {}),
        f"{stem}.dist-info/METADATA": "\n".join(metadata) + "\n",
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nGenerator: lab\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    record = f"{stem}.dist-info/RECORD"
    content[record] = "".join(_row(path, text.encode()) for path, text in content.items()) + f"{record},,\n"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-{tag}.whl", "w") as archive:
        for path, text in content.items():
            archive.writestr(path, text)
    return folder / f"{stem}-{tag}.whl"


def _row(path, data):
    return f"{path},sha256={urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"


def index(folder, hashes=True):
    """Write PEP 503 pages for the wheels and the source archives in a folder."""
    pages = {}
    for path in sorted([*folder.glob("*.whl"), *folder.glob("*.tar.gz")]):
        link = f"../{quote(path.name)}" + f"#sha256={hashlib.sha256(path.read_bytes()).hexdigest()}" * hashes
        project = re.sub("[_.]", "-", path.name.split("-")[0]).lower()
        pages[project] = pages.get(project, "") + f'<a href="{link}">{path.name}</a>\n'
    for project, links in pages.items():
        write(folder / project / "index.html", f"<!DOCTYPE html>\n{links}")


@cached()
def setuptools_wheel(folder):
    """The real one, which AMD's index has too. Its own tests are left out, since every install of rocm unpacks it."""
    with tempfile.TemporaryDirectory() as scratch:
        venv.create(scratch, with_pip=True)
        sh(f"{scratch}/bin/python", "-m", "pip", "download", "--no-deps", "--dest", folder, "setuptools==80.9.0")
    (path,) = folder.glob("*.whl")
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as whole, zipfile.ZipFile(path, "w") as less:
        for name in (name for name in whole.namelist() if "/tests/" not in name):
            less.writestr(name, whole.read(name))


def _torch_files():
    return {
        "torch/__init__.py": (STANDINS / "torch_init.py").read_text(),
        "torch/hip_device.py": (STANDINS / "hip_device.py").read_text(),
    }


def _audio_files():
    return {"torchaudio/__init__.py": (STANDINS / "torchaudio_init.py").read_text()}


def _tags(pythons):
    return [f"cp{python}-cp{python}-linux_x86_64" for python in pythons.split()]


def amd_index(folder, builds, targets=vendor.TARGETS):
    """Shaped after TheRock's build_tools/packaging/python. The real torch packs come once for each Python."""
    wheel(folder, "numpy", "2.3.0")
    wheel(folder, "rocm-bootstrap", "0.1.0")
    shutil.copy(next(setuptools_wheel().glob("*.whl")), folder)
    for rocm in dict.fromkeys(build[0] for build in builds):
        _sdk(folder, rocm, targets)
    for build in builds:
        _torch(folder, *build, targets)
    index(folder, hashes=False)


def _platforms(target):
    return (LINUX,) if target in vendor.LINUX_ONLY else (LINUX, WINDOWS)


def _sdk(folder, rocm, targets):
    bridge = {"_rocm_sdk_core/lib/librocdxg.so.1": "stand-in"} if rocm.startswith("10.") else {}
    for tag, files in ((LINUX, bridge), (WINDOWS, {})):
        wheel(folder, "rocm-sdk-core", rocm, tag=tag, files={"_rocm_sdk_core/__init__.py": "", **files})
        wheel(folder, "rocm-sdk-libraries", rocm, tag=tag, files={SHARED_FILE: "", "_rocm_sdk_libraries/lib/blas": ""})
        wheel(folder, "rocm-sdk-devel", rocm, tag=tag)
    for target in targets:
        files, needs = {SHARED_FILE: "", f"_rocm_sdk_libraries/.kpack/{target}": rocm}, [f"rocm-sdk-libraries=={rocm}"]
        for tag in _platforms(target):
            wheel(folder, f"rocm-sdk-device-{target}", rocm, tag=tag, files=files, requires=needs)
    wheel(folder, "triton", vendor.triton(rocm), tag=LINUX, files={"triton/__init__.py": "BUILD = 'rocm'"})
    source = {
        "pyproject.toml": '[build-system]\nrequires = ["setuptools>=70.2.0"]\nbuild-backend = "setuptools.build_meta"',
        "release.json": json.dumps({"version": rocm, "targets": targets, "linux_only": vendor.LINUX_ONLY}),
        "setup.py": (STANDINS / "rocm_setup.py").read_text(),
        "rocm_sdk.py": (STANDINS / "rocm_sdk.py").read_text(),
    }
    with tarfile.open(folder / f"rocm-{rocm}.tar.gz", "w:gz") as archive:
        for name, text in source.items():
            member = tarfile.TarInfo(f"rocm-{rocm}/{name}")
            member.size, member.mtime = len(text.encode()), 1_700_000_000
            archive.addfile(member, io.BytesIO(text.encode()))


def _torch(folder, rocm, torch, vision, audio, pythons, targets):
    on_windows = (rocm, torch) in vendor.ON_WINDOWS
    torch, vision, audio = (f"{version}+rocm{rocm}" for version in (torch, vision, audio))
    families = {target: family for target in targets if (family := vendor.family(rocm, target))}
    for target in targets:
        for tag in _platforms(target):
            files, needs = {f"torch/.kpack/{target}": torch}, [f"rocm-sdk-device-{target} == {rocm}"]
            wheel(folder, f"amd-torch-device-{target}", torch, tag=tag, files=files, requires=needs)
            wheel(folder, f"amd-torchvision-device-{target}", vision, tag=tag)
    for family in set(families.values()):
        files = {f"torch/lib/aotriton.images/{target}": torch for target in families if families[target] == family}
        for tag in (LINUX, WINDOWS):
            wheel(folder, f"amd-torch-device-{family}", torch, tag=tag, files=files)

    def packs(name, version, pairs):
        return [f'amd-{name}-device-{pack} == {version}; extra == "device-{target}"' for target, pack in pairs]

    own = [(target, target) for target in targets]
    needs = [f"rocm[libraries]=={rocm}", "rocm-bootstrap", *packs("torch", torch, [*own, *families.items()])]
    files = {**_torch_files(), "torch/with_attention_packs": " ".join(families)}
    for tag in _tags(pythons):
        wheel(folder, "torch", torch, tag=tag, requires=[*needs, f"triton=={vendor.triton(rocm)}"], files=files)
    files = {"torch/__init__.py": (STANDINS / "windows_torch.py").read_text()}
    for tag in _tags("311 312 313 314" * on_windows):
        wheel(folder, "torch", torch, tag=tag.replace("linux_x86_64", "win_amd64"), requires=needs, files=files)
    wheel(folder, "torchvision", vision, requires=["torch", "numpy", *packs("torchvision", vision, own)])
    wheel(folder, "torchaudio", audio, files=_audio_files())


def whole_builds(folder, local, versions, pythons, targets, triton=None):
    """Builds that hold the kernels for a fixed list of targets."""
    torch, vision, audio = (f"{version}+{local}" for version in versions)
    files = {**_torch_files(), "torch/targets": " ".join(f"gfx{target}" for target in targets.split())}
    needs = [f"triton-rocm=={triton}"] if triton else []
    if triton:
        wheel(folder, "triton-rocm", triton, files={"triton/__init__.py": "BUILD = 'rocm'"})
    for tag in _tags(pythons):
        wheel(folder, "torch", torch, tag=tag, files=files, requires=needs)
    wheel(folder, "torchvision", vision, requires=["torch", "numpy"])
    wheel(folder, "torchaudio", audio, files=_audio_files())
    for version in ("1.26.4", "2.3.0"):
        wheel(folder, "numpy", version)
    index(folder)
    write(folder / "index.html", '<!DOCTYPE html>\n<a href="torch/">torch</a>\n')  # the check of servers asks for it


def amd_folder(folder, pythons, names):
    """These wheels carry a runtime for /dev/kfd, and find their dependencies in the general index."""
    for name, version in (stem.split("-") for stem in names.split()):
        files = {"triton/__init__.py": "BUILD = 'rocm'"} if "triton" in name else {}
        if name == "torchaudio":
            files = _audio_files()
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
    for version in ("3.9.0", "3.10.0"):
        wheel(folder, "triton", version, files={"triton/__init__.py": "BUILD = 'cuda'"})
    wheel(folder, "torchvision", "0.31.0", requires=["torch==2.16.0"])
    wheel(folder, "torchaudio", "2.16.0", requires=["torch==2.16.0"])
    for version in ("0.9.1", "0.10.0", "0.13.0", "1.0.0"):
        wheel(folder, "torchcodec", version, files={"torchcodec.py": (STANDINS / "torchcodec.py").read_text()})
    wheel(folder, "soundfile", "0.13.1", files={"soundfile.py": ""})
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
