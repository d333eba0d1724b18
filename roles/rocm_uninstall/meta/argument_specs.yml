---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Remove what the roles have installed, and restore what they have changed
    description:
      - Remove what the roles have installed, and restore what they have changed.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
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
      rocm_env_project:
        description: The folder of a project on the host, which may be written for CUDA. It gets an environment
          of its name, with what its lists ask for. See docs/guide/projects.md.
        type: str
      rocm_class_group:
        description: A group, local or from a directory, whose members get the GPU, a shared environment, and a
          folder for models that they can all write to. See docs/guide/clusters.md.
        type: str
      rocm_env_shared:
        description: One environment that all users can read and none can change. It belongs to root and lies in
          /opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise. Lmod and conda list it.
        type: bool
        default: false
      rocm_uninstall_packages:
        description: Also remove an environment into which you have installed packages yourself. Your own files
          and edits stay.
        type: bool
        default: false
      rocm_uninstall_all_users:
        description: Undo what setup has done for every user of the host, and then for the system. Their own files
          stay.
        type: bool
        default: false
