---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Write a lock file of the environment on the controller
    description:
      - Write a lock file of the environment on the controller.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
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
      rocm_freeze_file:
        description: The lock file to write on the controller. With several hosts, each one's name is added to it.
          The name pylock.toml gives that standard format, for other installers.
        type: str
        default: rocm-lock.json
