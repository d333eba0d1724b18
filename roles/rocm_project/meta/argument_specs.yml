---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Merge the build for this GPU into a uv project's pyproject.toml
    description:
      - Merge the build for this GPU into a uv project's pyproject.toml.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and for RX 5000 and RX 6000 cards, and 10.2.0 otherwise. It never downgrades an environment.
        type: str
        default: auto
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: list
        elements: str
        default: []
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same environment with CPU PyTorch.
        type: str
        choices:
          - rocm
          - cpu
        default: rocm
      rocm_torch_source:
        description: 'Where the wheels come from: AMD''s index, download.pytorch.org, its nightlies, or AMD''s legacy
          folders. auto takes the first of amd, pytorch and amd_legacy that has the release; WSL never uses pytorch.'
        type: str
        choices:
          - auto
          - amd
          - pytorch
          - pytorch_nightly
          - amd_legacy
        default: auto
      rocm_torch_version:
        description: The version of torch, in quotes, such as "2.8". By default the newest that the release and
          the source have.
        type: str
      rocm_native_route:
        description: How to install a system ROCm on native Linux. auto installs none, unless the wheels or the
          development tools need one. WSL ignores it.
        type: str
        choices:
          - auto
          - wheels
          - core_sdk
          - legacy_apt
          - amdgpu_install
          - distro
        default: auto
      rocm_pip_adapt:
        description: Leave out or replace the requirements that need CUDA or another PyTorch, and list them. Without
          it they block the host. A requirements file is never edited.
        type: bool
        default: false
      rocm_project_folder:
        description: 'For project: the folder on the host that holds a uv project''s pyproject.toml.'
        type: str
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.
        type: dict
        default: {}
