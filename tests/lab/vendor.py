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
# TUNA keeps only the newest release, with the checksums that Miniforge publishes. This version is made up.
TUNA_MINIFORGE = "mirrors.tuna.tsinghua.edu.cn/github-release/conda-forge/miniforge/LatestRelease"
NEWER_MINIFORGE = "Miniforge3-99.1.0-0-Linux-x86_64.sh"
MINICONDA = "repo.anaconda.com/miniconda/Miniconda3-py313_26.5.3-2-Linux-x86_64.sh"
TUNA = [f"mirrors.tuna.tsinghua.edu.cn/{path}" for path in ("ubuntu", "anaconda/cloud/conda-forge", "pypi/web/simple")]

# The versions of amdgpu-install, by its folder. Up to 7.2.4 that is also the folder of the release.
INSTALLERS = dict(
    pair.split("=")
    for pair in """
    5.4.2=5.4.50402-1 5.5= 5.6=5.6.50600-1 5.6.1=5.6.50601-1 5.7=5.7.50700-1 5.7.1=5.7.50701-1
    6.0=6.0.60000-1 6.0.2=6.0.60002-1 6.1=6.1.60100-1 6.1.1=6.1.60101-1 6.1.2=6.1.60102-1 6.1.3=6.1.60103-1
    6.2=6.2.60200-1 6.2.1=6.2.60201-1 6.2.2=6.2.60202-1 6.2.3=6.2.60203-1 6.2.4=6.2.60204-1
    6.3=6.3.60300-1 6.3.1=6.3.60301-1 6.3.2=6.3.60302-1 6.3.3=6.3.60303-1 6.3.4=6.3.60304-1
    6.4=6.4.60400-1 6.4.1=6.4.60401-1 6.4.2=6.4.60402-1 6.4.2.1=6.4.60402-1 6.4.3=6.4.60403-1 6.4.4=6.4.60404-1
    7.0=7.0.70000-1 7.0.1=7.0.1.70001-1 7.0.2=7.0.2.70002-1 7.1=7.1.70100-1 7.1.1=7.1.1.70101-1
    7.2=7.2.70200-1 7.2.1=7.2.1.70201-1 7.2.2=7.2.2.70202-1 7.2.3=7.2.3.70203-1 7.2.4=7.2.4.70204-1
    31.40=31.40.314000-1 31.40.1=31.40.1.314001-1 31.50=31.50.315000-1 31.60=31.60.316000-1
    """.split()
)
# From 31 on, the installer has a repository of its own for ROCm. It is known for this one, with its series.
INSTALLERS_ROCM = {"31.60": ("rocmradeon/apt/26.16", "10.1")}
WITH_WSL_RUNTIME = ("6.1.3", "6.2.3", "6.3.4", "6.4.1", "6.4.2.1", "7.2")
DRIVERS = {
    "30.30.4": "jammy noble",
    **dict.fromkeys(("31.40", "31.40.1", "31.50", "31.60"), "jammy noble resolute"),
    "31.70": "resolute",
}

# index: [(ROCm, torch, torchvision, torchaudio, Pythons)]
AMD_INDEXES = {
    "stable.repo.amd.com/rocm/whl-next": [
        ("10.2.0", "2.15.0", "0.29.2", "2.11.1", "311 312 313 314"),
        ("10.2.0", "2.14.0", "0.29.0", "2.11.0.3", "311 312 313 314"),
        ("10.2.0", "2.13.0", "0.28.0", "2.11.0.2", "311 312 313 314"),
        ("10.1.0", "2.14.0", "0.29.0a0", "2.11.0.3", "310 311 312 313 314"),
        ("10.1.0", "2.13.0", "0.28.0", "2.11.0.2", "311 312 313 314"),
        ("10.1.0", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
        ("10.0.0", "2.13.0", "0.28.0", "2.11.0.2", "311 312 313 314"),
        ("10.0.0", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
        ("10.0.0", "2.11.0", "0.26.0", "2.11.0", "311 312 313 314"),
    ],
    "repo.amd.com/rocm/whl-multi-arch": [
        ("7.14.1", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
        ("7.14.1", "2.11.0", "0.26.0", "2.11.0", "311 312 313 314"),
        ("7.14.1", "2.10.0", "0.25.0", "2.10.0", "311 312 313 314"),
        ("7.14.0", "2.12.0", "0.27.0", "2.11.0", "311 312 313 314"),
        ("7.14.0", "2.11.0", "0.26.0", "2.11.0", "311 312 313 314"),
    ],
}
ON_WINDOWS = [
    tuple(pair.split("="))
    for pair in """
    10.2.0=2.15.0 10.2.0=2.14.0 10.1.0=2.14.0 10.1.0=2.13.0 10.0.0=2.13.0 7.14.1=2.12.0 7.14.0=2.12.0
    """.split()
]
LINUX_ONLY = ("gfx942", "gfx950", "gfx1250")


def triton(rocm):
    """The real ones differ for each torch too. That of 7.14 is made up."""
    known = {"10.2.0": "3.9.0+git0a6e13e6", "10.1.0": "3.8.0+git669b31ac", "10.0.0": "3.8.0+git4cff872c"}
    return f"{known.get(rocm, '3.7.0+git0123abcd')}.rocm{rocm}"


def family(rocm, target):
    """The pack that has a target's fused attention kernels, if its own pack does not."""
    if rocm == "7.14.0" and target.startswith("gfx11"):
        return "gfx11"
    return {"gfx110": "gfx110x", "gfx115": "gfx115x", "gfx120": "gfx12-0"}.get(target[:-1])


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
        "torchaudio-2.10.0+rocm7.2.4.git5047768f triton-3.6.0+rocm7.2.4.git4ed88892 "
        "torch-2.9.1+rocm7.2.4.lw.git39497456 torchvision-0.24.0+rocm7.2.4.gitb919bd0c "
        "torchaudio-2.9.0+rocm7.2.4.gite3c6ee2b triton-3.5.1+rocm7.2.4.gita272dfa8",
    ),
}

# family under repo.amd.com/rocm/whl: its targets. Each has torch 2.11.0, torchvision 0.26.0 and torchaudio 2.11.0.
PREVIEWS = {
    "gfx110X-all": "1100 1101 1102 1103",
    "gfx120X-all": "1200 1201",
    "gfx1151": "1151",
    "gfx94X-dcgpu": "942",
    "gfx950-dcgpu": "950",
}

_A = "900 906 908 90a 1030"
_B = f"{_A} 1100"
_B6 = f"{_B} 942"
_C = f"{_B6} 1101"
_D = f"{_C} 1102 1200 1201"
_E = f"{_D} 950 1150 1151"
_F = f"{_E} 1103"
_G = "908 90a 942 950 1030 1100 1101 1102 1103 1150 1151 1200 1201"

# download.pytorch.org/whl: (torch, torchvision, torchaudio, first and last minor of Python, {index: its kernels})
UPSTREAM = [
    ("2.0.1", "0.15.2", "2.0.2", 8, 11, {"rocm5.3": _A, "rocm5.4.2": _A}),
    ("2.1.2", "0.16.2", "2.1.2", 8, 11, {"rocm5.5": _B, "rocm5.6": _B}),
    ("2.2.2", "0.17.2", "2.2.2", 8, 12, {"rocm5.6": _B, "rocm5.7": _B}),
    ("2.3.1", "0.18.1", "2.3.1", 8, 12, {"rocm5.7": _B, "rocm6.0": _B6}),
    ("2.4.1", "0.19.1", "2.4.1", 8, 12, {"rocm6.0": _B6, "rocm6.1": _B6}),
    ("2.5.1", "0.20.1", "2.5.1", 9, 12, {"rocm6.1": _B6, "rocm6.2": _B6}),
    ("2.6.0", "0.21.0", "2.6.0", 9, 13, {"rocm6.1": _C, "rocm6.2.4": _C}),
    ("2.7.1", "0.22.1", "2.7.1", 9, 13, {"rocm6.2.4": _D, "rocm6.3": _D}),
    ("2.8.0", "0.23.0", "2.8.0", 9, 13, {"rocm6.3": _D, "rocm6.4": _D}),
    ("2.9.1", "0.24.1", "2.9.1", 10, 14, {"rocm6.3": _D, "rocm6.4": _D}),
    ("2.10.0", "0.25.0", "2.10.0", 10, 14, {"rocm7.0": _E, "rocm7.1": _E}),
    ("2.11.0", "0.26.0", "2.11.0", 10, 14, {"rocm7.1": _E, "rocm7.2": _E}),
    ("2.12.1", "0.27.1", "2.11.0", 10, 14, {"rocm7.1": _E, "rocm7.2": _E}),
    ("2.13.0", "0.28.0", "2.11.0", 10, 14, {"rocm7.1": _F, "rocm7.2": _F}),
    ("2.14.1", "0.29.1", "2.11.0", 10, 14, {"rocm7.2": _F, "rocm7.14": _G}),
    ("2.15.0", "0.29.2", "2.11.1", 11, 15, {"rocm7.14": _G, "rocm10.0": _G}),
    ("2.17.0.dev20261201", "0.32.0.dev20261201", "2.12.0.dev20261201", 11, 14, {"nightly/rocm10.0": f"{_G} 1250"}),
]

UPSTREAM_TRITONS = {"2.13.0": "3.7.1", "2.14.1": "3.8.0", "2.15.0": "3.9.0"}  # those that torch calls in eager mode

# tag of docker.io/rocm/pytorch: the ROCm and the torch in it
IMAGES = {
    "rocm10.2.0_ubuntu24.04_py3.12_pytorch_release_2.15.0": ("10.2.0", "2.15.0"),
    "rocm10.1.0_ubuntu24.04_py3.12_pytorch_release_2.14.0": ("10.1.0", "2.14.0"),
    "rocm10.0_ubuntu26.04_py3.14_pytorch_release_2.13.0": ("10.0.0", "2.13.0"),
    "rocm7.2.4_ubuntu24.04_py3.12_pytorch_release_2.10.0": ("7.2.4", "2.10.0"),
    "rocm7.2_ubuntu24.04_py3.13_pytorch_release_2.10.0": ("7.2.0", "2.10.0"),
}

# index: (project, version before the local tag) for each release
FRAMEWORKS = {
    "rocm.frameworks.amd.com/whl-multi-arch": {
        rocm: [("tensorflow-rocm", "2.21.0")] for rocm in ("10.0.0", "10.1.0", "10.2.0")
    },
    "stable.repo.amd.com/rocm/migraphx/whl-next": {
        rocm: [("migraphx", version), ("migraphx-libs", version)]
        for rocm, version in (("10.0.0", "2.17.0"), ("10.1.0", "2.18.0"), ("10.2.0", "2.19.0"))
    },
    "stable.repo.amd.com/rocm/onnxruntime/whl-next": {
        rocm: [("onnxruntime-ep-migraphx", "1.0.0")] for rocm in ("10.0.0", "10.1.0", "10.2.0")
    },
}

ZLUDA = "github.com/lshqqytiger/ZLUDA/releases/download/rel.5e717459179dc272b7d7d23391f0fad66c7459cf"
CU118 = ("download.pytorch.org/whl/cu118", (("2.7.1", "0.22.1"), ("2.2.1", "0.17.1")))
MINIFORGE_WINDOWS = MINIFORGE.replace("Linux-x86_64.sh", "Windows-x86_64.exe")
