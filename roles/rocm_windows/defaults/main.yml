---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# AMD's PyTorch for Windows, or ZLUDA with the HIP SDK. auto takes ZLUDA only where it is already set up.
rocm_windows_route: auto

# The environment's folder, in either form. By default rocm-pytorch or rocm-zluda in the Windows profile.
rocm_windows_env_path:

# The python.exe to make a venv from. By default one that is there, else a conda, else Miniforge.
rocm_windows_python:

# For ZLUDA: the HIP SDK's installer, on a Windows drive and under AMD's file name. Not used if an SDK fits.
rocm_windows_hip_installer:

# Says that you accept the HIP SDK's licence, and that its installer may replace the display driver.
rocm_windows_hip_consent: false

# For ZLUDA: a .7z or .zip on the host with rocBLAS kernels for the card, built for the same SDK.
rocm_windows_rocblas_pack:

# The checksum of that archive.
rocm_windows_rocblas_sha256:
