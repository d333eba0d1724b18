---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Add AMD's apt repository, with its key checked by fingerprint and its pin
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
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/catalog.md.
        type: dict
        default: {}
