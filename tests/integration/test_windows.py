"""./run windows with a real Windows Python under Wine. The wheels, ZLUDA, the SDK and the installers are stand-ins."""

import hashlib
import json
import os
import shutil

import pytest

from plugins.module_utils._base.versions import numbers
from tests.lab.cache import sh, write
from tests.lab.machines import PROFILE
from tests.lab.windows import SWAPPED, WindowsSide, empty_dll

pytestmark = pytest.mark.skipif(numbers(os.uname().release) < (6, 7), reason="binfmt_misc would be machine-wide")


def player(side, **catalog):
    extra = {**json.loads((side.lab.site / "settings.json").read_text())["rocm_catalog_extra"], **catalog}
    usual = {"catalog_extra": extra, "ca_file": str(side.lab.site / "ca.pem"), "report_dir": ".", "check_disk": False}

    def play(playbook, *arguments, status=0, **settings):
        given = {f"rocm_{name}": value for name, value in {**usual, "validate_enabled": False, **settings}.items()}
        command = ("ansible-playbook", f"gfxlab.rocm.{playbook}", "-e", json.dumps(given))
        done = side.run(*command, *arguments, env={"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise"}, check=False)
        print(done.stdout)
        assert done.returncode == status
        return done.stdout

    return play


def test_amds_wheels_in_a_venv_under_a_chinese_profile(lab):
    side = WindowsSide(lab, "AMD Radeon RX 6700 XT")
    shutil.copytree(side.folder / "mnt/python", side.profile / "AppData/Local/Programs/Python/Python312")
    play, env = player(side), side.profile / "rocm-pytorch"
    assert "./run windows" in play("plan")
    assert "would change: Install the Windows wheels" in play("windows", "--check")
    assert not env.exists()

    # The probe runs under python.exe. The stand-in torch has no GPU to offer it.
    assert "[gpu_not_visible]" in play("windows", status=2, validate_enabled=True, max_split_size_mb=64)
    loaded = json.loads((lab.scratch / "localhost.json").read_text())["validation"]["torch"]
    assert (loaded["version"], loaded["prefix"].lower()) == ("2.15.0+rocm10.2.0", "c:\\users\\zoë 李\\rocm-pytorch")
    assert list(env.glob("Lib/site-packages/amd_torch_device_gfx1031-*"))
    assert "changed: " not in play("windows", max_split_size_mb=64)
    show = "import os; print(os.environ['PYTORCH_CUDA_ALLOC_CONF'])"
    assert "max_split_size_mb:64" in side.run(f"/mnt/c/{PROFILE}/rocm-pytorch/Scripts/python.exe", "-c", show).stdout

    assert "no fault found" in play("doctor")
    assert "1 ok" in play("report", report_strict=True, max_split_size_mb=64)
    assert "Kept" not in play("uninstall")
    assert not env.exists()


@pytest.mark.long
def test_zluda_with_miniforge_the_sdk_and_a_rocblas_pack(lab):
    side = WindowsSide(lab, "AMD Radeon RX 6700 XT")
    sdk, libraries = side.drive / "Program Files/AMD/ROCm/6.4", side.profile / "rocm-zluda/Lib/site-packages/torch/lib"
    for name in ("rocblas", "rocsolver", "rocsparse", "hipfft"):
        write(side.drive / f"payload/bin/{name}.dll", empty_dll())
    write(side.drive / "payload/bin/rocblas/library/TensileLibrary_gfx1030.dat", "AMD's")
    script = 'case "$1" in "-install -log "*) ;; *) exit 1 ;; esac; mkdir -p "$D"; cp -a /mnt/c/payload "$D/6.4"'
    name = "AMD-Software-PRO-Edition-25.Q3-Win10-Win11-For-HIP.exe"
    installer = write(side.profile / "Downloads" / name, f"D='/mnt/c/Program Files/AMD/ROCm'; {script}")
    write(lab.scratch / "pack/library/TensileLibrary_gfx1031.dat", "the pack's")
    write(lab.scratch / "pack/rocblas.dll", empty_dll() + b"the pack's")
    sh("bsdtar", "--format=7zip", "-cf", pack := side.profile / "rocm gfx1031.7z", "-C", lab.scratch, "pack")
    play = player(side, hip_sdks={"6.4": {"sha256": hashlib.sha256(installer.read_bytes()).hexdigest()}})
    settings = {
        "windows_route": "zluda",
        "windows_hip_installer": f"C:\\Users\\Zoë 李\\Downloads\\{name}",
        "windows_rocblas_pack": f"~/{pack.name}",
        "windows_rocblas_sha256": hashlib.sha256(pack.read_bytes()).hexdigest(),
    }

    def python(code, program=f"/mnt/c/{PROFILE}/rocm-zluda/python.exe"):
        return side.run(program, "-c", code).stdout.strip()

    def registry():
        return side.run("/mnt/c/windows/system32/reg.exe", "query", "HKCU\\Environment").stdout

    side.run(
        "/mnt/c/windows/system32/reg.exe",
        "add",
        "HKCU\\Environment",
        "/v",
        "Path",
        "/t",
        "REG_EXPAND_SZ",
        "/d",
        "%X%\\a",
    )
    before = registry()
    assert "[hip_sdk_not_agreed]" in play("windows", status=2, **settings)
    assert "would change: Install ZLUDA" in play("windows", "--check", windows_hip_consent=True, **settings)
    output = play("windows", status=2, windows_hip_consent=True, validate_enabled=True, **settings)
    assert ("up to an hour" in output, "[gpu_not_visible]" in output) == (True, True)
    assert all(b"ZLUDA's" in (libraries / f"{name}.dll").read_bytes() for name in SWAPPED)
    assert (sdk / "bin/rocblas/library/TensileLibrary_gfx1031.dat").exists()
    assert "ROCm\\6.4\\bin;%X%\\a" in registry()
    seen = python(
        "import os, torch; print(torch.backends.cudnn.enabled, torch.kernels, os.environ['DISABLE_ADDMM_CUDA_LT'])"
    )
    assert seen == "False {'flash': False, 'mem_efficient': False, 'math': True} 1"
    assert "changed: " not in play("windows", **settings)

    wheel = next(lab.site.glob("www/download.pytorch.org/whl/cu118/torch-2.7.1*"))
    python(f"import pip; pip.main(['install', '--no-index', '--force-reinstall', 'Z:{wheel}'])")
    assert "[zluda_swap_undone]" in play("doctor")
    assert "changed: Install ZLUDA" in play("windows")
    assert (libraries / "nvrtc_cuda.dll").read_text() == "NVIDIA's nvrtc64_112_0"

    write(libraries.parent.parent / "mine-1.0.dist-info/METADATA", "Name: mine")  # so that the environment stays
    play("uninstall")
    assert {path.name: path.read_text() for path in libraries.iterdir()} == {
        f"{n}.dll": f"NVIDIA's {n}" for n in SWAPPED
    }
    sh("diff", "-r", side.drive / "payload", sdk)
    assert (registry(), list(side.drive.glob("ProgramData/gfxlab*"))) == (before, [])
