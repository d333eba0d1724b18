---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Install the system packages of the planned route, with their repository
    options:
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and 10.2.0 on native Linux.
        type: str
        default: auto
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: list
        elements: str
        default: []
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same conda environment with CPU PyTorch.
        type: str
        choices:
          - rocm
          - cpu
        default: rocm
      rocm_remove_conflicts:
        description: Remove the packages of a ROCm that conflicts with the planned one. Otherwise they block the
          host.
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
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/catalog.md.
        type: dict
        default: {}
