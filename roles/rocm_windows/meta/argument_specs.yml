---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: From WSL, build and validate an environment on Windows, with AMD's wheels or ZLUDA
    description:
      - From WSL, build and validate an environment on Windows, with AMD's wheels or ZLUDA.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_keep_versions:
        description: How many versions of the environment an upgrade leaves, with the new one. The plan names those
          that go.
        type: int
        default: 2
      rocm_check_servers:
        description: Before the first change, ask the servers that the plan needs, and stop if a download would
          fail.
        type: bool
        default: true
      rocm_proxy:
        description: An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged
          nor stored. By default the connecting user's https_proxy.
        type: str
      rocm_no_proxy:
        description: Hosts and domains to reach without it. By default that user's no_proxy.
        type: list
        elements: str
        default: []
      rocm_ca_file:
        description: A PEM file on the controller with certificates to trust for those downloads, beside the system's.
        type: str
      rocm_windows_route:
        description: AMD's PyTorch for Windows, or ZLUDA with the HIP SDK. auto takes ZLUDA only where it is already
          set up.
        type: str
        choices:
          - auto
          - wheels
          - zluda
        default: auto
      rocm_windows_env_path:
        description: The environment's folder, in either form. By default rocm-pytorch or rocm-zluda in the Windows
          profile.
        type: str
      rocm_windows_python:
        description: The python.exe to make a venv from. By default one that is there, else a conda, else Miniforge.
        type: str
      rocm_windows_hip_installer:
        description: 'For ZLUDA: the HIP SDK''s installer, on a Windows drive and under AMD''s file name. Not used
          if an SDK fits.'
        type: str
      rocm_windows_hip_consent:
        description: Says that you accept the HIP SDK's licence, and that its installer may replace the display
          driver.
        type: bool
        default: false
      rocm_windows_rocblas_pack:
        description: 'For ZLUDA: a .7z or .zip on the host with rocBLAS kernels for the card, built for the same
          SDK.'
        type: str
      rocm_windows_rocblas_sha256:
        description: The checksum of that archive.
        type: str
