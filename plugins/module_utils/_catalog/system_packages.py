"""What a plan may need from the distribution, and each package manager's names for it."""

from __future__ import annotations

PACKAGE_NAMES: dict[str, dict[str, tuple[str, ...]]] = {
    "apt": {
        "wheel_libraries": ("libatomic1", "libquadmath0"),
        "legacy_rocm_tools": ("python3-setuptools", "python3-wheel"),
        "venv": ("python3-venv",),
        # MIOpen takes its C++ headers from the newest GCC, so a gcc without them would break convolutions.
        "compiler": ("gcc", "g++"),
        "c_headers": ("libc6-dev",),
        "python_headers": ("python3-dev",),
        "build_tools": ("build-essential", "cmake", "git"),
        "archiver": ("libarchive-tools",),
    },
}
