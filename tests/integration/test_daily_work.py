"""Life after setup: added packages, the guard, the tools, a lock on another card, and several environments."""

import json
import shlex

import pytest

ENV = "/home/student/.conda/envs/课程 one"
PYTHON = shlex.quote(f"{ENV}/bin/python")
OTHER = "10.89.7.11"


@pytest.mark.long
def test_a_students_week(lab, play):
    def shell(script, address="10.89.7.10", status=0):
        done = lab.run(*lab.ssh(script, address), check=False)
        print(done.stdout)
        assert done.returncode == status
        return done.stdout

    host = lab.start("student", micromamba=False)
    before = shell("cat .bashrc")
    (lab.scratch / "requirements.txt").write_text("# 课程\r\nneeds-torch\r\nplain==1.0", "utf-16")
    settings = {
        "env_name": "课程 one",
        "pip_requirements": ["requirements.txt"],
        "pip_packages": ["uv"],
        "conda_packages": ["tiny"],
        "max_split_size_mb": 128,
        "tools_jupyter": True,
        "tools_vscode_folders": ["~/my project"],
        "tools_shell_files": ["~/.bashrc"],
        "tools_folders": ["~/data/sets"],
    }
    assert "would change: Register the Jupyter kernel" in play(host, "setup", "--check", "--diff", **settings)
    assert "changed: Register the Jupyter kernel" in play(host, "setup", **settings)
    assert "changed: " not in play(host, "setup", **settings)

    show = '-c \'import os; print(os.getenv("PYTORCH_CUDA_ALLOC_CONF"), os.getenv("HSA_OVERRIDE_GFX_VERSION"))\''
    assert shell(f"env -i HSA_OVERRIDE_GFX_VERSION=10.3.0 {PYTHON} {show}") == "max_split_size_mb:128 None\n"
    assert "max_split_size_mb:128" in shell("bash -ic 'echo $PYTORCH_CUDA_ALLOC_CONF'")
    assert json.loads(shell("cat 'my project/.vscode/settings.json'")) == {
        "python.defaultInterpreterPath": f"{ENV}/bin/python"
    }

    assert "gfxlab.rocm keeps torch" in shell(f"{PYTHON} -m pip install needs-newest-torch", status=1)
    uv = "uv pip install --system-certs --index-url https://index.lab.test/simple needs-newest-torch"
    assert "Activate the environment" in shell(f"'{ENV}/bin/'{uv} --python {PYTHON}", status=2)
    assert "2.14.0+rocm10.1.0" in shell(f"bash -ic '{uv}'", status=1)
    assert "PASSED: 167 of 167 checks and 1 of 1 applications" in shell("bash -ic 'rocm-check --deep'")
    assert "[torch_held]" in play(host, "setup", status=2, **{**settings, "conda_packages": ["wants-pytorch"]})

    play(host, "freeze", env_name="课程 one")
    other = lab.start("other", OTHER, native=True, cards=["AMD Radeon RX 9070 XT"])
    play(other, "setup", lock="rocm-lock.json")
    play(other, "freeze", freeze_file="other.json")
    first, second = (json.loads((lab.scratch / name).read_text()) for name in ("rocm-lock.json", "other.json"))
    packs = ("amd-torch-device", "amd-torchvision-device", "rocm-sdk-device")
    names = [f"{pack}-{gfx}" for pack in packs for gfx in ("gfx1100", "gfx1201")]
    names += ["amd-torch-device-gfx110x", "amd-torch-device-gfx12-0"]
    wheels, others = first.pop("pip"), second.pop("pip")
    differing = [each["name"] for each in wheels + others if (each in wheels) != (each in others)]
    assert (sorted(differing), first) == (sorted(names), second)

    shell("echo alias ll=ls >> .bashrc")
    assert "Did you mean 课程 one?" in play(host, "uninstall", status=2, env_name="课程 on")
    assert "Kept" not in play(host, "uninstall", env_name="课程 one")
    assert shell("ls -d .conda/envs data /opt/rocm .local/share/jupyter 2> /dev/null", status=2) == "/opt/rocm\ndata\n"
    assert "Kept" not in play(host, "uninstall")
    assert shell("cat .bashrc") == f"{before}alias ll=ls\n"
    assert shell("ls -d .conda/envs data 'my project' miniforge3 .local/share/jupyter 2> /dev/null", status=2) == ""


@pytest.mark.long
def test_several_environments_and_a_clone(lab, play):
    def python(name, code):
        return lab.run(*lab.ssh(f"{name}/bin/python -c {shlex.quote(code)}")).stdout.strip()

    host, version = lab.start("student"), "from importlib.metadata import version as v; print(v('torch'), v('plain'))"
    envs = {
        "main": {"rocm_pip_packages": ["plain==1.0"]},
        "new": {
            "rocm_version": "10.2",
            "rocm_env_type": "venv",
            "rocm_env_path": "~/it's new",
            "rocm_pip_packages": ["plain"],
        },
        "tf": {"rocm_framework": "tensorflow"},
        "ort": {"rocm_framework": "onnxruntime"},
    }
    assert "[envs_conflict]" in play(host, "plan", envs={**envs, "old": {"rocm_version": "7.2"}})
    play(host, "setup", envs=envs)
    assert "changed: " not in play(host, "setup", envs=envs)
    assert python(".conda/envs/main", version) == "2.14.0+rocm10.1.0 1.0"
    assert python('"it\'s new"', version) == "2.15.0+rocm10.2.0 2.0"
    assert python(".conda/envs/tf", "import tensorflow; print('loaded')") == "loaded"
    assert python(".conda/envs/ort", "import migraphx, onnxruntime_ep_migraphx; print('loaded')") == "loaded"
    lab.run(*lab.ssh("test -e .conda/envs/ort/lib/python3.12/site-packages/onnxruntime/capi/libonnxruntime.so.1"))
    assert lab.run(*lab.ssh(".conda/envs/tf/bin/pip install tensorflow"), check=False).returncode == 1
    assert "no fault found" in play(host, "doctor", envs=envs, env_name="tf")

    clone = {"env_name": "copy", "env_clone": "~/.conda/envs/main"}
    play(host, "setup", **clone)
    assert python(".conda/envs/copy", version) == "2.14.0+rocm10.1.0 1.0"
    lab.run(*lab.ssh(".conda/envs/copy/bin/pip install plain==2.0"))
    assert "changed: " not in play(host, "setup", **clone)
    assert "Kept" not in play(host, "uninstall")
