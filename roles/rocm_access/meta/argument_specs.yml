---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Let users open the GPU's device files
    description:
      - Let users open the GPU's device files.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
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
      rocm_class_group:
        description: A group, local or from a directory, whose members get the GPU, a shared environment, and a
          folder for models that they can all write to. See docs/guide/clusters.md.
        type: str
      rocm_access_users:
        description: Other users and service accounts that are to use the GPU. One without an account is passed
          over.
        type: list
        elements: str
        default: []
      rocm_access_udev_group:
        description: Give the GPU to this group with a udev rule, in place of render. For users from a directory
          such as LDAP.
        type: str
      rocm_access_everyone:
        description: Open the GPU to every user with a udev rule.
        type: bool
        default: false
      rocm_access_groups:
        description: When to add local users to video and render. auto does so where the device files need it, which
          in WSL they normally do not.
        type: str
        choices:
          - auto
          - always
          - never
        default: auto
