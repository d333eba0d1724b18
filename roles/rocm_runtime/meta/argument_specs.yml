---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Install the system packages of the planned route, with their repository
    description:
      - Install the system packages of the planned route, with their repository.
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
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: str
      rocm_env_type:
        description: What to create. A venv is made from the system's Python. existing uses the conda environment
          or venv at rocm_env_path and creates none. container uses AMD's PyTorch image.
        type: str
        choices:
          - conda
          - venv
          - existing
          - container
        default: conda
      rocm_env_path:
        description: The environment's folder. By default ~/.conda/envs/rocm-pytorch; ~/.venvs/rocm-pytorch for
          a venv; ~/rocm-pytorch for a container's launcher. Uninstall then removes only this environment.
        type: str
      rocm_env_name:
        description: Takes the place of rocm-pytorch in those paths. With rocm_envs, it picks one of them for any
          playbook. Uninstall then removes only this environment.
        type: str
      rocm_remove_conflicts:
        description: Remove the packages of a ROCm that conflicts with the planned one. Otherwise they block the
          host. Repair then also replaces Python packages that are built for CUDA.
        type: bool
        default: false
      rocm_check_disk:
        description: Block a host with too little disk space. The sizes are estimates; false turns the blocker into
          a warning.
        type: bool
        default: true
      rocm_download_timeout:
        description: Seconds that one download and install may take.
        type: int
        default: 14400
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.
        type: dict
        default: {}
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
      rocm_bundle:
        description: 'Install from what collect has gathered, and from no other server: its URL, or its folder on
          the host.'
        type: str
      rocm_bundle_sha256:
        description: The checksum of that bundle's manifest, as collect shows it.
        type: str
      rocm_mirror_rocm:
        description: Takes the place of https://<server> in the URLs of AMD's apt repositories, keys and installers.
        type: str
      rocm_mirror_github:
        description: The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's
          clone.
        type: str
      rocm_runtime_dev_tools:
        description: Also install the compiler hipcc and the headers. On native Linux this brings a system ROCm.
        type: bool
        default: false
      rocm_runtime_paths:
        description: Set ROCM_PATH, PATH and the loader path for all users, where a system ROCm from AMD is installed.
        type: bool
        default: false
      rocm_runtime_usecases:
        description: The use cases for amdgpu-install on native Linux.
        type: list
        elements: str
        default:
          - rocm
