---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Pull AMD's PyTorch image, write a launcher and a compose file, and validate inside
    description:
      - Pull AMD's PyTorch image, write a launcher and a compose file, and validate inside.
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
      rocm_env_path:
        description: The environment's folder. By default ~/.conda/envs/rocm-pytorch; ~/.venvs/rocm-pytorch for
          a venv; ~/rocm-pytorch for a container's launcher. Uninstall then removes only this environment.
        type: str
      rocm_env_name:
        description: Takes the place of rocm-pytorch in those paths. With rocm_envs, it picks one of them for any
          playbook. Uninstall then removes only this environment.
        type: str
      rocm_visible_devices:
        description: The GPUs to use, by the numbers that torch gives them without this setting.
        type: raw
        default: []
      rocm_max_split_size_mb:
        description: Keeps torch's allocator from splitting larger blocks, against fragmentation.
        type: int
      rocm_experimental_flash_attention:
        description: Let torch use fused attention on GPUs where AMD calls it experimental. By default it is on
          for those, unless it fails validation. true and false hold whatever validation finds.
        type: bool
      rocm_variables:
        description: Any other variables for the environment's processes. A null value unsets one. Not for secrets.
        type: dict
        default: {}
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
      rocm_container_engine:
        description: The engine, which must be installed. auto takes Docker if the user may use it, else Podman.
        type: str
        choices:
          - auto
          - docker
          - podman
        default: auto
      rocm_container_image:
        description: Another image for the same release, such as a mirror's. By default the matching rocm/pytorch.
        type: str
      rocm_container_volumes:
        description: Extra mounts, such as /data:/data:ro.
        type: list
        elements: str
        default: []
      rocm_container_relax:
        description: 'Options that loosen the isolation: any of ptrace, seccomp_unconfined, selinux_label and host_ipc.'
        type: list
        elements: str
        default: []
      rocm_validate_enabled:
        description: Whether to validate the environment.
        type: bool
        default: true
      rocm_validate_deep:
        description: Also train a small network with mixed precision and DataLoader workers.
        type: bool
        default: false
      rocm_validate_timeout:
        description: Seconds that validation may take.
        type: int
        default: 900
