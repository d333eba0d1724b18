---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Remove what the roles have installed, and restore what they have changed
    options:
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: str
      rocm_env_shared:
        description: One environment that all users can read and none can change. It belongs to root and lies in
          /opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise.
        type: bool
        default: false
