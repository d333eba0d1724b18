---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Let users open the GPU's device files
    options:
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: str
      rocm_access_groups:
        description: When to add the user to video and render. auto does so where the GPU's device files need it,
          which in WSL they normally do not.
        type: str
        choices:
          - auto
          - always
          - never
        default: auto
