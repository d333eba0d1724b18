"""Applications. No row was run on an AMD GPU: docs/guide/applications.md says what was run."""

from __future__ import annotations

from typing import Any

from .frameworks import SDK_LIBRARIES
from .rows import App
from .wheels import CORE_SDK_TARGETS, gfx_names, python_range

PLATFORMS = ("linux", "wsl", "windows", "zluda", "cpu")

_FINETUNE = App(
    name="finetune",
    title="Fine-tuning",
    # bitsandbytes' 4-bit kernels were unreliable on ROCm before 0.50.
    packages=tuple(
        "transformers>=5.23,<6 peft>=0.21.2 trl>=1.16,<2 accelerate>=1.15 datasets>=5.2 bitsandbytes>=0.50".split()
    ),
    torch=">=2.6",
    rocm=">=6.4",
    pythons=python_range(11, 14),
    targets=CORE_SDK_TARGETS,  # bitsandbytes has kernels for the same
    needs_compiler=True,  # for TRL's loss
    check="finetune",
    commands=("finetune={python} {apps}/finetune.py {dtype}",),
    start="finetune MODEL DATA.jsonl --output_dir tuned",
    download_gb=0.2,
    disk_gb=0.7,
    source="pypi",
    confidence="primary",
)

_WHISPER = App(
    name="whisper",
    title="Whisper",
    packages=("openai-whisper>=20250625",),
    system_packages=("ffmpeg",),
    # It asks for the package triton. Other builds call theirs triton-rocm, and pip would put PyPI's over it.
    rocm=">=7.2",
    origins=("amd", "amd_legacy"),
    check="whisper",
    start="whisper AUDIO_FILE --model small",
    download_gb=0.2,
    disk_gb=0.7,
    source="pypi",
    confidence="primary",
)

_COMFYUI = App(
    name="comfyui",
    title="ComfyUI",
    url="https://github.com/Comfy-Org/ComfyUI/archive/refs/tags/v0.46.0.tar.gz",
    # That release's requirements, without torch and torchvision.
    packages=tuple(
        "comfyui-frontend-package==1.59.6 comfyui-workflow-templates==0.11.111 comfyui-embedded-docs==0.5.17 "
        "comfy-aimdo==0.6.0 comfy-kitchen==0.2.41 torchsde numpy>=1.25.0 einops transformers>=4.50.3 "
        "tokenizers>=0.13.3 sentencepiece safetensors>=0.4.2 aiohttp>=3.11.8 yarl>=1.18.0 pyyaml Pillow>=10.1.0 scipy "
        "tqdm psutil alembic SQLAlchemy>=2.0.0 filelock av>=17.0.0 requests simpleeval>=1.0.0 blake3 kornia>=0.7.1 "
        "spandrel pydantic~=2.0 pydantic-settings~=2.0 PyOpenGL>=3.1.8 comfy-angle".split()
    ),
    torch=">=2.7",
    pythons=("3.12", "3.13"),
    commands=(
        "comfyui={python} {files}/main.py {--cpu} --listen {listen} --port {port} --base-directory {data} "
        "--database-url sqlite:///{data}/user/comfyui.db",
    ),
    folders=(
        *("custom_nodes", "input", "output", "user"),
        *(f"models/{name}" for name in "checkpoints diffusion_models loras text_encoders vae".split()),
    ),
    service="comfyui",
    check="comfyui",
    port="8188",
    start="comfyui  # then open http://{host}:{port}; its first start makes {data}/models",
    download_gb=0.8,
    disk_gb=1.6,
    source="comfyui",
)


def _llama_cpp(build: str, title: str, file: str, sha256: str, **fields: Any) -> App:
    suffix = ".exe" if build == "windows" else ""
    return App(
        name=f"llama_cpp_{build}",
        build_of="llama_cpp",
        title=f"llama.cpp ({title})",
        needs_torch=False,
        url=f"https://github.com/ggml-org/llama.cpp/releases/download/b12500/llama-b12500-bin-{file}",
        sha256=sha256,
        commands=(
            f"llama-server={{files}}/llama-server{suffix} --host {{listen}} --port {{port}}",
            f"llama-cli={{files}}/llama-cli{suffix}",
        ),
        check="llama_cpp",
        port="8080",  # its own default changes between builds
        start="llama-server -m MODEL.gguf  # then open http://{host}:{port}",
        source="llama-cpp",
        **{"download_gb": 0.04, "disk_gb": 0.2, **fields},
    )


_LLAMA_NEEDS = ("libgomp1", "libcurl4")
_LLAMA_CPP = (
    _llama_cpp(
        "rocm",
        "ROCm",
        "ubuntu-rocm-10.0-x64.tar.gz",
        "107927aacea6dfef270b4022b413a626fc2e82181317735ed947fc7214a7cb81",
        rocm="==10.0.*",
        origins=("amd",),
        platforms=("linux", "wsl"),
        unconfirmed=("wsl",),
        targets=tuple(target for target in CORE_SDK_TARGETS if target not in gfx_names("942 950 1250")),
        glibc="2.38",
        system_packages=_LLAMA_NEEDS,
        libraries=SDK_LIBRARIES,
        download_gb=0.3,
        disk_gb=1.5,
    ),
    _llama_cpp(
        "vulkan",
        "Vulkan",
        "ubuntu-vulkan-x64.tar.gz",
        "589602d6d2179e98d985c5ec347d039c3a840b4d55dd623697ed828b242ed59c",
        platforms=("linux",),
        glibc="2.34",
        system_packages=(*_LLAMA_NEEDS, "libvulkan1", "mesa-vulkan-drivers"),
    ),
    _llama_cpp("windows", "Vulkan", "win-vulkan-x64.zip", "", platforms=("windows", "zluda")),
    _llama_cpp(
        "cpu",
        "CPU",
        "ubuntu-x64.tar.gz",
        "decd26836af2cb9e0925e3bd5c79f7aa3740df9f2dbe88bbc57b1b4249cfd7ea",
        platforms=("cpu",),
        glibc="2.34",
        system_packages=_LLAMA_NEEDS,
    ),
)

_VLLM = App(
    name="vllm",
    title="vLLM",
    is_alone=True,
    needs_compiler=True,
    index_url="https://rocm.frameworks.amd.com/whl-multi-arch/vllm/",
    packages=(
        "flash-attn==2.8.3",
        "amd-aiter==0.1.24.post1",
        "vllm @ {index}vllm/vllm-0.32.1.dev0%2Bg5df63a720.d20261119.rocm102-cp314-cp314-linux_x86_64.whl",
    ),
    overrides=("triton==3.8.0+git669b31ac",),
    variables=("PYTHONPATH={site}/_rocm_sdk_core/share/amd_smi", "FLASH_ATTENTION_TRITON_AMD_ENABLE=TRUE"),
    torch="==2.14.*",
    rocm="==10.2.*",
    origins=("amd",),
    pythons=("3.14",),
    platforms=("linux", "wsl"),
    unconfirmed=("wsl",),
    targets=gfx_names("942 950 1100 1101 1102 1103 1150 1151 1152 1200 1201"),
    check="vllm",
    port="8000",
    start="vllm serve MODEL --host {listen} --port {port} --gpu-memory-utilization {memory_share}",
    download_gb=1.5,
    disk_gb=5.0,
    source="amd-vllm",
    confidence="primary",
)

# Of the GPU's memory. A desktop needs some of a card's, and an integrated GPU's is the system's own.
MEMORY_SHARES = {"card": "0.8", "integrated": "0.5"}
APPS = (_FINETUNE, _WHISPER, _COMFYUI, *_LLAMA_CPP, _VLLM)
