---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Point the distribution's apt sources at a mirror
    description:
      - Point the distribution's apt sources at a mirror.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_mirror_preset:
        description: Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.
        type: str
        choices:
          - none
          - tuna
          - aliyun
        default: none
      rocm_mirror_apt:
        description: A server with the folders ubuntu, debian and debian-security, for the distribution's apt sources.
        type: str
