"""What the vendors publish, written down apart from the catalog so that a slip in either one shows."""

TARGETS = (
    "gfx908 gfx90a gfx942 gfx950 gfx1250 gfx1010 gfx1011 gfx1012 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 "
    "gfx1036 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201"
).split()
DISTRIBUTIONS = ("ubuntu2204", "ubuntu2404", "ubuntu2604", "debian12", "debian13")

KEYS = {
    "stable.repo.amd.com/rocm/gpg/packages.gpg": "amd",
    "repo.amd.com/rocm/packages-multi-arch/gpg/rocm.gpg": "amd",
    "repo.radeon.com/rocm/rocm.gpg.key": "radeon",
}
CORE_SDK = {
    "stable.repo.amd.com/rocm/core/packages": ("10.0", "10.1", "10.2"),
    "repo.amd.com/rocm/packages-multi-arch": ("7.14",),
}
BRIDGE = "github.com/ROCm/librocdxg/releases/download/v1.2.2/rocdxg-roct_1.2.2_amd64.deb"
MINIFORGE = "github.com/conda-forge/miniforge/releases/download/26.7.2-0/Miniforge3-26.7.2-0-Linux-x86_64.sh"

# folder: (release, version of amdgpu-install, second source, suites, whether it has the WSL runtime)
LEGACY = {
    "6.1.3": ("6.1.3", "6.1.60103-1", "amdgpu/6.1.3", "jammy", True),
    "6.2.3": ("6.2.3", "6.2.60203-1", "amdgpu/6.2.3", "jammy noble", True),
    "6.3.4": ("6.3.4", "6.3.60304-1", "amdgpu/6.3.4", "jammy noble", True),
    "6.4.1": ("6.4.1", "6.4.60401-1", "amdgpu/6.4.1", "jammy noble", True),
    "6.4.2": ("6.4.2", "6.4.60402-1", "amdgpu/6.4.2", "jammy noble", False),
    "6.4.2.1": ("6.4.2", "6.4.60402-1", "amdgpu/6.4.2.1", "jammy noble", True),
    "7.2": ("7.2.0", "7.2.70200-1", "graphics/7.2", "jammy noble", True),
    "7.2.1": ("7.2.1", "7.2.1.70201-1", "graphics/7.2.1", "jammy noble", False),
    "7.2.2": ("7.2.2", "7.2.2.70202-1", "graphics/7.2.1", "jammy noble", False),
    "7.2.3": ("7.2.3", "7.2.3.70203-1", "graphics/7.2.3", "jammy noble", False),
    "7.2.4": ("7.2.4", "7.2.4.70204-1", "graphics/7.2.4", "jammy noble", False),
}

# index: [(ROCm, torch, torchvision, torchaudio, Pythons)]
AMD_INDEXES = {
    "stable.repo.amd.com/rocm/whl-next": [
        ("10.2.0", "2.15.0", "0.29.2", "2.11.1", "311 312 313 314"),
        ("10.1.0", "2.14.0", "0.29.0a0", "2.11.0.3", "310 311 312 313 314"),
        ("10.0.0", "2.13.0", "0.28.0", "2.11.0.2", "311 312 313 314"),
    ],
    "repo.amd.com/rocm/whl-multi-arch": [
        ("7.14.1", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
        ("7.14.0", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
    ],
}

# folder under repo.radeon.com/rocm/manylinux: (Pythons, files)
WHEEL_FOLDERS = {
    "rocm-rel-6.1.3": (
        "310",
        "torch-2.1.2+rocm6.1.3 torchvision-0.16.1+rocm6.1.3 pytorch_triton_rocm-2.1.0+rocm6.1.3.4d510c3a44",
    ),
    "rocm-rel-6.2.3": (
        "310",
        "torch-2.3.0+rocm6.2.3 torchvision-0.18.0+rocm6.2.3 pytorch_triton_rocm-2.3.0+rocm6.2.3.5a02332983",
    ),
    "rocm-rel-6.3.4": (
        "310 312",
        "torch-2.4.0+rocm6.3.4.git7cecbf6d torchvision-0.19.0+rocm6.3.4.gitfab84886 "
        "torchaudio-2.4.0+rocm6.3.4.git69d40773 pytorch_triton_rocm-3.0.0+rocm6.3.4.git75cc27c2",
    ),
    "rocm-rel-6.4.1": (
        "310 312",
        "torch-2.6.0+rocm6.4.1.git1ded221d torchvision-0.21.0+rocm6.4.1.git4040d51f "
        "torchaudio-2.6.0+rocm6.4.1.gitd8831425 pytorch_triton_rocm-3.2.0+rocm6.4.1.git6da9e660",
    ),
    "rocm-rel-6.4.2": (
        "310 312",
        "torch-2.6.0+rocm6.4.2.git76481f7c torchvision-0.21.0+rocm6.4.2.git4040d51f "
        "torchaudio-2.6.0+rocm6.4.2.gitd8831425 pytorch_triton_rocm-3.2.0+rocm6.4.2.git7e948ebf",
    ),
    "rocm-rel-7.2": (
        "310 312",
        "torch-2.9.1+rocm7.2.0.lw.git7e1940d4 torchvision-0.24.0+rocm7.2.0.gitb919bd0c "
        "torchaudio-2.9.0+rocm7.2.0.gite3c6ee2b triton-3.5.1+rocm7.2.0.gita272dfa8",
    ),
    "rocm-rel-7.2.1": (
        "310 312",
        "torch-2.9.1+rocm7.2.1.lw.gitff65f5bc torchvision-0.24.0+rocm7.2.1.gitb919bd0c "
        "torchaudio-2.9.0+rocm7.2.1.gite3c6ee2b triton-3.5.1+rocm7.2.1.gita272dfa8",
    ),
    "rocm-rel-7.2.2": (
        "312",
        "torch-2.10.0+rocm7.2.2.lw.git40d237bf torchvision-0.25.0+rocm7.2.2.git82df5f59 "
        "torchaudio-2.10.0+rocm7.2.2.git5047768f triton-3.6.0+rocm7.2.2.git4ed88892",
    ),
    "rocm-rel-7.2.3": (
        "312",
        "torch-2.9.1+rocm7.2.3.lw.gitebc02d69 torchvision-0.24.0+rocm7.2.3.gitb919bd0c "
        "torchaudio-2.9.0+rocm7.2.3.gite3c6ee2b triton-3.5.1+rocm7.2.3.gita272dfa8",
    ),
    "rocm-rel-7.2.4": (
        "310 311 312 313",
        "torch-2.10.0+rocm7.2.4.lw.git3d3aa833 torchvision-0.25.0+rocm7.2.4.git82df5f59 "
        "torchaudio-2.10.0+rocm7.2.4.git5047768f triton-3.6.0+rocm7.2.4.git4ed88892",
    ),
}
