"""./run windows with a real Windows Python under Wine, where PyTorch's real CPU build for Windows poses as the GPU's.

The wheels around it, ZLUDA, the SDK and the installers are stand-ins.
"""

import hashlib
import io
import json
import os
import shutil
import sys
import zipfile

import pytest

from plugins.module_utils._base.versions import numbers
from tests.lab.cache import sh, write
from tests.lab.machines import PROFILE
from tests.lab.site import CONDA, GENERAL_INDEX
from tests.lab.windows import SWAPPED, empty_dll
from tests.lab.wine import PROXY, WindowsSide, windows_wheels
from tools.launcher.workspace import collection_path

pytestmark = pytest.mark.skipif(numbers(os.uname().release) < (6, 7), reason="binfmt_misc would be machine-wide")
RX_6700 = ("AMD Radeon RX 6700 XT", "gfx1031")


def player(side, **catalog):
    extra = {**json.loads((side.lab.site / "settings.json").read_text())["rocm_catalog_extra"], **catalog}
    usual = {"catalog_extra": extra, "ca_file": str(side.lab.site / "ca.pem"), "report_dir": ".", "check_disk": False}

    def play(playbook, *arguments, status=0, **settings):
        given = {f"rocm_{name}": value for name, value in {**usual, "validate_enabled": False, **settings}.items()}
        command = ("ansible-playbook", f"gfxlab.rocm.{playbook}", "-e", json.dumps(given))
        command += ("-e", f"__rocm_command={playbook}")  # as from ./run, which remembers settings
        variables = {"ANSIBLE_STDOUT_CALLBACK": "gfxlab.rocm.concise", "GFXLAB_ROCM_COMMAND": "gfxlab"}
        done = side.run(*command, *arguments, env=variables, check=False)
        print(done.stdout)
        assert done.returncode == status
        return done.stdout

    return play


def with_python(side):
    """With a pip.ini as Notepad saves it."""
    shutil.copytree(side.folder / "mnt/python", side.profile / "AppData/Local/Programs/Python/Python312")
    lines = ["[global]", f"index-url = https://{GENERAL_INDEX}/simple", "find-links = C:/wheels", ""]
    write(side.drive / "ProgramData/pip/pip.ini", "\r\n".join(lines))
    (side.drive / "wheels").mkdir()
    return side


def cmd(side, *words, **options):
    done = side.run("/mnt/c/windows/system32/cmd.exe", "/c", *words, check=False, **options)
    print(done.stdout)
    return done


def test_amds_wheels_in_a_venv_under_a_chinese_profile(lab):
    side = with_python(WindowsSide(lab, *RX_6700, behind_proxy=True))
    play, env = player(side), side.profile / "rocm-pytorch"
    settings = {"max_split_size_mb": 64, "pip_packages": ["needs-torch", "plain<2"], "proxy": PROXY}

    assert "gfxlab windows" in play("plan")
    preview = play("windows", "--check", **settings)
    assert "would change: Install the Windows wheels" in preview
    assert ("[windows_path_has_space]" in preview, "[windows_cxx_headers_missing]" in preview) == (True, True)
    assert not env.exists()

    dead = play("windows", status=2, mirror_torch="https://gone.lab.test", **settings)
    assert ("gone.lab.test" in dead, "nothing was changed" in dead, env.exists()) == (True, True, False)

    play("windows", validate_enabled=True, **settings)
    result = json.loads((lab.scratch / "localhost.json").read_text())["validation"]
    assert (result["status"], result["torch"]["version"]) == ("passed", "2.15.0+rocm10.2.0")
    assert result["torch"]["prefix"].lower() == "c:\\users\\zoë 李\\rocm-pytorch"
    assert any(check["name"] == "matmul_large" and check["score"] > 0 for check in result["checks"])
    assert all(any(env.glob(f"Lib/site-packages/{name}*")) for name in ("amd_torch_device_gfx1031", "plain-1.0"))
    assert "changed: " not in play("windows", **settings)
    python = f"/mnt/c/{PROFILE}/rocm-pytorch/Scripts/python.exe"
    assert (
        "max_split_size_mb:64"
        in side.run(python, "-c", "import os; print(os.environ['PYTORCH_CUDA_ALLOC_CONF'])").stdout
    )
    other = next(lab.site.glob(f"www/{GENERAL_INDEX}/simple/torch-2.16.0*"))
    refused = side.run(python, "-m", "pip", "install", "--no-index", "--no-deps", f"Z:{other}", check=False)
    assert (refused.returncode, "gfxlab.rocm keeps torch 2.15.0+rocm10.2.0" in refused.stdout) == (1, True)
    check = f"C:/{PROFILE}/rocm-pytorch/Scripts/rocm-check".replace("/", "\\")
    hidden = cmd(side, check, env={"WSLENV": "HIP_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES": "1"})
    assert (hidden.returncode, "[gpu_not_visible]" in hidden.stdout) == (1, True)
    assert "no fault found" in play("doctor")
    assert "1 ok" in play("report", report_strict=True, **settings)

    assert "Kept" not in play("uninstall")
    assert not env.exists()


@pytest.mark.long
def test_daily_work_an_upgrade_and_the_way_back(lab):
    side = with_python(WindowsSide(lab, *RX_6700))
    shutil.copytree(windows_wheels(), side.drive / "wheels", dirs_exist_ok=True)
    check = "import plain, torch; assert torch.ones(2).to(device).sum() == 2; result = 'plain ' + plain.VERSION"
    app = {"packages": ["plain<2"], "check": check, "start": "show", "commands": ["show={python} -V"]}
    play, env = (
        player(side, apps={"mine": app, "comfyui": {"packages": ["pillow", "safetensors"]}}),
        side.drive / "course",
    )
    settings = {"windows_env_path": "C:\\course"}

    def torch(folder=env):
        return next(folder.glob("Lib/site-packages/torch-*")).name.removeprefix("torch-").removesuffix(".dist-info")

    play("windows", version="10.1", tools_jupyter=True, apps="mine,comfyui", **settings)
    (kernel,) = side.drive.glob("Users/*/AppData/Roaming/jupyter/kernels/course/kernel.json")
    assert json.loads(kernel.read_text())["argv"][0] == "C:\\course\\Scripts\\python.exe"
    write(env / "notes.txt", "mine")

    failed = play("windows", status=2, version="10.0", validate_enabled=True, visible_devices=[1], **settings)
    assert ("[gpu_not_visible]" in failed, "is unchanged" in failed, torch()) == (True, True, "2.14.0+rocm10.1.0")
    upgraded = play("windows", version="10.0", validate_enabled=True, **settings)
    assert ("mine works: plain 1.0" in upgraded, "ComfyUI works" in upgraded) == (True, True)
    assert "MIOpen needs C++ headers" in " ".join(upgraded.split())
    side.install_headers()
    assert cmd(side, "C:\\course\\Scripts\\show").returncode == 0
    assert (torch(), (env / "notes.txt").read_text()) == ("2.13.0+rocm10.0.0", "mine")
    assert "course\\lib\\site-packages" in cmd(side, "C:\\course\\Scripts\\pip.exe", "--version").stdout.lower()
    assert "changed: " not in play("windows", **settings)
    checked = cmd(side, "C:\\course\\Scripts\\rocm-check")
    assert (checked.returncode, "PASSED: 165 of 165" in checked.stdout, "headers" in checked.stdout) == (0, True, False)

    play("freeze")
    assert "replace rocm_version=10.0 by rocm_version=10.1" in play("rollback").replace("'", "").replace('"', "")
    assert (torch(), (env / "notes.txt").read_text()) == ("2.14.0+rocm10.1.0", "mine")
    play("windows", windows_env_path="C:\\copy", lock=str(lab.scratch / "rocm-lock.json"))
    assert (torch(side.drive / "copy"), any(side.drive.glob("copy/Lib/*/plain-1.0*"))) == ("2.13.0+rocm10.0.0", True)

    play("uninstall")
    left = [path for name in ("course*", "copy*") for top in side.drive.glob(name) for path in (top, *top.rglob("*"))]
    assert (left, kernel.exists()) == ([env, env / "notes.txt"], False)


@pytest.mark.long
def test_llama_cpp_on_a_card_that_has_no_wheels(lab):
    side = with_python(WindowsSide(lab, "AMD Radeon RX 580", "gfx803"))
    play, settings = player(side), {"windows_env_path": "C:\\llama", "validate_enabled": True}
    assert "[app_check_failed]" in play("windows", status=2, apps="llama_cpp", **settings)

    # The stand-in is a script. pip's launcher makes it a program of Windows.
    folder = side.drive / "llama/share/gfxlab-rocm/apps/llama_cpp"
    script = (folder / "llama-server").read_text().replace(".get(BACKEND)", " and True")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", script.replace('Path(__file__).with_name("backend").read_text()', '"Vulkan"'))
    launcher = (side.drive / "llama/Lib/site-packages/pip/_vendor/distlib/t64.exe").read_bytes()
    write(folder / "llama-server.exe", launcher + b"#!C:\\llama\\Scripts\\python.exe\n" + packed.getvalue())
    assert "generates the right 8 tokens" in " ".join(play("windows", **settings).split())
    assert not any(side.drive.glob("llama/Lib/site-packages/torch*"))


@pytest.mark.long
def test_zluda_with_miniforge_the_sdk_and_a_rocblas_pack(lab):
    side = WindowsSide(lab, *RX_6700, behind_proxy=True)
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
        "proxy": PROXY,
        "mirror_conda": f"https://{CONDA}/conda-forge",
        "conda_packages": ["jq"],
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
    output = play("windows", windows_hip_consent=True, validate_enabled=True, **settings)
    assert ("up to an hour" in output, "give the right result" in output) == (True, True)
    assert (list(side.drive.glob("*.lnk")), any(side.profile.glob("rocm-zluda/conda-meta/jq-*"))) == ([], True)
    assert all(b"ZLUDA's" in (libraries / f"{name}.dll").read_bytes() for name in SWAPPED)
    assert (sdk / "bin/rocblas/library/TensileLibrary_gfx1031.dat").exists()
    assert "ROCm\\6.4\\bin;%X%\\a" in registry()
    shown = (
        "b.cudnn.enabled, b.cuda.flash_sdp_enabled(), b.cuda.math_sdp_enabled(), os.environ['DISABLE_ADDMM_CUDA_LT']"
    )
    assert python(f"import os; from torch import backends as b; print({shown})") == "False False True 1"
    assert "changed: " not in play("windows", **settings)

    wheel = next(lab.site.glob("www/download.pytorch.org/whl/cu118/torch-2.7.1*"))
    python(f"import pip; pip.main(['install', '--no-index', '--force-reinstall', 'Z:{wheel}'])")
    assert "[zluda_swap_undone]" in play("doctor")
    assert "changed: Install ZLUDA" in play("windows", proxy=PROXY)
    assert (libraries / "nvrtc_cuda.dll").read_text() == "NVIDIA's nvrtc64_112_0"

    write(libraries.parent.parent / "mine-1.0.dist-info/METADATA", "Name: mine")  # so that the environment stays
    play("uninstall")
    assert {path.name: path.read_text() for path in libraries.iterdir()} == {
        f"{n}.dll": f"NVIDIA's {n}" for n in SWAPPED
    }
    sh("diff", "-r", side.drive / "payload", sdk)
    assert (registry(), list(side.drive.glob("ProgramData/gfxlab*"))) == (before, [])


@pytest.mark.long
def test_the_command_takes_a_windows_environment(lab):
    side = with_python(WindowsSide(lab, *RX_6700))
    extra = json.loads((lab.site / "settings.json").read_text())["rocm_catalog_extra"]
    extra["apps"]["web"] = {"check": "pass", "port": "8123", "commands": ["web={python} -m http.server {port}"]}
    extra["apps"]["web"]["start"] = "web  # then open http://{host}:{port}"
    given = {"rocm_catalog_extra": extra, "rocm_ca_file": str(lab.site / "ca.pem"), "rocm_variables": {"A": "1"}}
    quick = ("-e", "rocm_validate_enabled=false rocm_check_disk=false")

    start = "import sys; from ansible_collections.gfxlab.rocm.plugins._command.main import main; sys.exit(main())"

    def script(text, *words, status=0):
        """Wine ends with the script, and a server with it."""
        text = f'gfxlab() {{ PYTHONPATH={collection_path()} {sys.executable} -c "{start}" "$@"; }}; {text}'
        done = side.run("sh", "-ec", text, "-", *words, check=False)
        print(done.stdout)
        assert done.returncode == status
        return done.stdout

    def typed(*words, status=0):
        return script('gfxlab "$@"', *words, status=status)

    typed("windows", "web", "-e", json.dumps(given), *quick)
    typed("add", "plain<2", *quick)
    code = "import os, plain, sys; print(plain.VERSION, os.environ['A'], sys.argv[1]); sys.exit(7)"
    assert "1.0 1 a&b %A%" in typed("run", "python", "-c", code, "a&b %A%", status=7)
    assert "plain" in typed("run", "pip", "list")
    assert "--visible-only" in typed("run", "rocm-check", "--help")
    assert "MEASURED" in typed("check", "--speed", "--timeout=900")
    bench = "import os; print('gfxlab-seconds:', 1 if 'MIOPEN_FIND_MODE' in os.environ else 2)"
    assert "Kept         MIOPEN_FIND_MODE=FAST" in typed("tune", *quick, "--", "python", "-c", bench)
    assert "FAST" in typed("run", "python", "-c", "import os; print(os.environ['MIOPEN_FIND_MODE'])")
    assert "remove MIOPEN_FIND_MODE=FAST" in typed("rollback", *quick)
    typed("add", "plain", *quick)
    served = script('gfxlab start; gfxlab update plain "$@"; gfxlab status; gfxlab stop; gfxlab start', *quick)
    assert all(text in served for text in ("replace plain 1.0 by plain==2.0", "running at", "has stopped"))
    assert served.count("Open http://127.0.0.1:8123") == 3  # so each stop has freed the port
    typed("remove", "plain", "web", *quick)
    assert "plain" not in typed("run", "pip", "list")
    assert "Kept" not in typed("uninstall")
