"""Somebody else's requirements, in the planner."""

import pytest

from plugins.plugin_utils._request.files import SIZE_LIMIT
from tests.worlds import decide, decision, finding, ids, native, plan, wsl

BUILD, CUDA, UNREADABLE = "requirement_replaces_build", "requirement_needs_cuda", "requirement_unreadable"
UPSTREAM = "https://download.pytorch.org/whl"
CP312 = "cp312-cp312-linux_x86_64.whl"


def installed(made):
    return [line for group in made.steps["packages"]["pip"] for line in group["requirements"]]


def from_file(tmp_path, text, **more):
    (tmp_path / "needs").write_text(text)
    return decide(wsl(), {"rocm_pip_requirements": str(tmp_path / "needs"), **more}, read_files=True)


@pytest.mark.parametrize(
    ("line", "id", "instead"),
    [
        *(
            (line, BUILD, [])
            for line in (
                *("torch==2.8.0", "Torch == 2.8", "TORCH (==2.8.0)", "torch[opt-einsum]>=2,<2.9", "torch~=2.8.0"),
                *("torch==2.8.*", "torch==v2.8.0", "torch===2.14.0", "torch>=2.16", "torch==2.14.0+cu128"),
                *("torch==2.14.0+cpu", "torch==2.8.0 --hash=sha256:00", "torch==2.8.0;sys_platform=='linux'"),
                "torch==2.8.0 ; python_full_version >= '3.9.1'",
                *("torchvision==0.23.0", "torchvision>=0.29.0", "torchaudio<2.9", "triton==3.4.0"),
                *("pytorch_triton_rocm", "rocm-sdk-core==7.14.0"),
                f"torch @ {UPSTREAM}/cu128/torch-2.14.0%2Bcu128-{CP312}",
                f"torch@{UPSTREAM}/cpu/torch-2.14.0%2Bcpu-{CP312}#sha256=00",
                f"{UPSTREAM}/cu128/torchvision-0.29.0%2Bcu128-{CP312}",
                f"/data/torch-2.14.0-{CP312}",
                "git+https://github.com/pytorch/vision.git@main",
                f"--extra-index-url {UPSTREAM}/cpu",
                f"-f {UPSTREAM}/torch_stable.html",
            )
        ),
        *(
            (line, CUDA, [])
            for line in (
                *("xformers", "XFormers>=0.0.20", "flash_attn==2.8.3", "Flash.Attn", "nvidia_cublas_cu12==12.8.4.1"),
                *("nvidia-cudnn-cu13", "nvidia-cublas", "cuda-python", "cupy-cuda12x", "tensorrt_cu12", "vllm"),
                *("auto_gptq", "autoawq", "spconv-cu120", "torch-scatter==2.1.2+pt28cu128", "pytorch==2.1"),
                "-e git+https://github.com/facebookresearch/xformers.git@v0.0.32#egg=xformers",
                "--editable=git+https://github.com/facebookresearch/xformers",
                "git+https://github.com/Dao-AILab/flash-attention",
                "https://github.com/Dao-AILab/flash-attention/archive/refs/heads/main.zip",
                f"https://x.test/v2/flash_attn-2.8.3+cu12torch2.8cxx11abiTRUE-{CP312}",
                *(f"{option}{UPSTREAM}/cu128" for option in ("-i ", "-i", "--index-url=", "--extra-index-url ")),
                "--find-links https://data.pyg.org/whl/torch-2.8.0+cu128.html",
                "--extra-index-url https://mirror.test/pytorch-wheels/cu121/",
            )
        ),
        ("onnxruntime_gpu==1.20", CUDA, ["onnxruntime"]),
        ("faiss-gpu-cu12; os_name == 'posix'", CUDA, ["faiss-cpu; os_name == 'posix'"]),
        ("sageattention>=2", CUDA, ["sageattention==1.0.6"]),
        ("jax[CUDA12_pip,k8s]>=0.4", CUDA, ["jax[k8s]>=0.4"]),
        ("tensorflow[and-cuda]", CUDA, ["tensorflow"]),
        ("six @ file:///home/conda/feedstock_root/build_artifacts/six_1620240208055/work", UNREADABLE, ["six"]),
        ("torch @ file:///croot/libtorch_1738971274069/work", UNREADABLE, ["torch"]),
    ],
)
def test_a_line_that_cannot_work_blocks_the_host_or_is_adapted(line, id, instead):
    made = decision(wsl(), pip_packages=["plain", line])
    assert ids(made.plan, "blocker") == [id]
    assert made.blockers_for("packages") == [finding(made.plan, id)]
    assert line.partition(" --hash")[0] in finding(made.plan, id)["summary"]

    made = decision(wsl(), pip_packages=["plain", line], pip_adapt=True)
    assert (made.plan["verdict"], installed(made)) == ("ready", ["plain", *instead])
    assert line.partition(" --hash")[0] in finding(made.plan, "requirement_adapted")["summary"]


@pytest.mark.parametrize(
    "line",
    [
        *("torch", "torch>=2.1", "torch==2.14", "torch==2.14.0+rocm10.1.0", "torch~=2.14.0", "torchvision>=0.20"),
        *("triton", "triton>=2", "rocm[devel]==10.1.0", "torchsde", "pytorch-lightning==2.5.0", "torchmetrics<2"),
        *("bitsandbytes", "jax[cpu]", "sageattention==1.0.6", "torchao", "cupy-rocm-7-0", "docu12", "numpy >= 1, < 3"),
        *(
            "xformers; sys_platform == 'win32'",
            "torch==2.2.2; platform_system == 'Darwin'",
            "--pre",
            "--no-binary :all:",
        ),
        *(
            "-e git+https://x.test/me/tool.git@v1#egg=tool",
            "tool @ git+https://${TOKEN}@x.test/me/tool",
            "-e /srv/tool",
        ),
        *("--extra-index-url https://x.test/simple", "--extra-index-url https://stable.repo.amd.com/rocm/whl-next"),
        "git+https://github.com/ROCm/flash-attention",
    ],
)
def test_a_line_that_can_work_is_left_alone(line):
    for adapt in (False, True):
        made = decision(wsl(), pip_packages=[line], pip_adapt=adapt)
        assert (ids(made.plan), installed(made)) == (ids(plan(wsl())), [line])


@pytest.mark.parametrize("line", ["numpy=1.26", "numpy 1.26", "pip install numpy", "torch=>2", "python 3.10 is needed"])
def test_what_pip_cannot_read_is_never_guessed(line):
    assert ids(plan(wsl(), pip_packages=[line], pip_adapt=True), "blocker") == [UNREADABLE]


def test_what_installs_but_leaves_the_gpu_unused_is_a_warning():
    made = decision(wsl(), pip_packages=["faster-whisper", "unsloth[cu128-torch280]==2026.10.9"], pip_adapt=True)
    assert installed(made) == ["faster-whisper", "unsloth[amd]==2026.10.9"]
    assert finding(made.plan, "requirement_limited")["severity"] == "warning"


def test_what_an_application_brings_for_rocm_may_be_named():
    assert "requirement_needs_cuda" not in ids(plan(native(), apps="vllm", pip_packages="vllm flash-attn"))


def test_the_windows_side_is_judged_by_its_own_build_and_markers():
    lines = ["torch==2.8.0", "torch>=2", "torchao", "xformers; sys_platform == 'linux'", "triton-windows"]
    made = decision(wsl(), on_windows=True, pip_packages=lines, pip_adapt=True)
    assert installed(made) == [lines[1], *lines[3:]]


def test_a_user_can_correct_a_row():
    own = {"alternatives": {"xformers": {"problem": ""}}}
    assert plan(wsl(), pip_packages="xformers", catalog_extra=own)["verdict"] == "ready"


@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ({"version": "6.4", "torch_source": "pytorch"}, "triton"),
        ({"version": "5.7", "torch_version": "2.2"}, "numpy==2.1.0"),
        ({"framework": "tensorflow"}, "tensorflow"),
        ({"framework": "tensorflow"}, "torch"),
        ({"framework": "onnxruntime"}, "onnxruntime==1.20.0"),
        ({"apps": "llama_cpp"}, "torch"),
        ({"torch_build": "cpu"}, "torch==2.8.0+cu128"),
    ],
)
def test_each_build_has_its_own_limits(settings, line):
    assert ids(plan(native(), pip_packages=[line], **settings), "blocker") == [BUILD]


@pytest.mark.parametrize(
    ("host", "lines", "settings", "torch"),
    [
        (wsl, ["torch==2.13.0", "torchvision==0.28.0"], {}, "2.13.0+rocm10.1.0"),
        (native, ["torch<2.15"], {}, "2.14.0+rocm10.2.0"),
        (native, ["unsloth"], {}, "2.14.0+rocm10.2.0"),
        (native, ["torch==2.12.0"], {}, "2.12.0+rocm10.1.0"),
        (native, ["torch==2.13.0+cu128"], {"pip_adapt": True}, "2.13.0+rocm10.2.0"),
        (native, ["torch==2.12.0"], {"version": "10.2", "pip_adapt": True}, "2.15.0+rocm10.2.0"),
        (native, ["torch==2.13.0"], {"torch_version": "2.14", "pip_adapt": True}, "2.14.0+rocm10.2.0"),
    ],
)
def test_auto_chooses_a_build_that_meets_the_pin(host, lines, settings, torch):
    made = plan(host(), pip_packages=lines, **settings)
    assert (made["verdict"], made["torch"]["version"]) == ("ready", torch)


def test_a_pin_never_downgrades_an_environment_by_itself():
    facts = native()
    facts["env"]["packages"] = {"torch": "2.15.0+rocm10.2.0"}
    made = plan(facts, pip_packages="torch==2.14.0")
    assert made["torch"]["version"] == "2.15.0+rocm10.2.0"
    assert "rocm_torch_version=2.14.0" in finding(made, BUILD)["remedy"]


def test_an_older_build_is_offered_and_the_offer_works():
    remedy = finding(plan(native(), pip_packages="torch==2.8.0"), BUILD)["remedy"]
    assert "-e rocm_version=6.4.0 -e rocm_torch_version=2.8.0" in remedy
    assert plan(native(), pip_packages="torch==2.8.0", version="6.4.0", torch_version="2.8.0")["verdict"] == "ready"
    assert "No ROCm build for this machine" in finding(plan(wsl(), pip_packages="torch==2.8.0"), BUILD)["remedy"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# platform: linux-64\n_libgcc_mutex=0.1=main\nnumpy=1.26.4=py312h2809609_0\n", "conda list --export"),
        ("torch=2.8.0=pypi_0\n", "conda list --export"),
        ("@EXPLICIT\nhttps://x.test/linux-64/zlib-1.3-h1_0.conda\n", "conda list --explicit"),
        ("# Name  Version  Build  Channel\nnumpy   1.26.4   py312h2809609_0   conda-forge\n", "conda list,"),
        ("name: work\nchannels:\n  - defaults\ndependencies:\n  - pip:\n    - -r more.txt\n", "environment.yml"),
        ("dependencies: [numpy]\n", "environment.yml"),
        ("Package    Version\n---------- -------\nnumpy      2.1.0\n", "output of pip list,"),
        ('[{"name": "numpy", "version": "2.1.0"}]', "JSON"),
        ('[project]\nname = "a"\n', "pyproject.toml"),
    ],
)
def test_another_kind_of_list_is_named_for_what_it_is(tmp_path, text, name):
    made = from_file(tmp_path, text, rocm_pip_adapt=True).plan
    assert ids(made, "blocker") == ["setting_invalid"]
    assert name in finding(made, "setting_invalid")["remedy"]


def test_a_freeze_from_a_cuda_machine_gets_a_finding_for_each_line_and_is_not_edited(tmp_path):
    text = "numpy==2.3.0\nnvidia-nccl-cu12==2.27.3\nnvidia-nvtx-cu12==12.8.90\ntorch==2.8.0\ntriton==3.4.0\n"
    assert ids(from_file(tmp_path, text).plan, "blocker") == [CUDA, CUDA, BUILD, BUILD]
    assert installed(from_file(tmp_path, text, rocm_pip_adapt="true")) == ["numpy==2.3.0"]
    assert (tmp_path / "needs").read_text() == text


def test_the_findings_of_a_huge_file_stay_few(tmp_path):
    text = "".join(f"nvidia-{number:0200}-cu12\n" for number in range(SIZE_LIMIT // 2000))
    made = from_file(tmp_path, text).plan
    assert (len(ids(made, "blocker")), ids(made).count("requirements_not_shown")) == (100, 1)
    assert len(finding(from_file(tmp_path, text, rocm_pip_adapt=True).plan, "requirement_adapted")["summary"]) < 25_000
