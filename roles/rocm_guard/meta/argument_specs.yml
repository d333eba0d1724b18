---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Claim the host unless a job or another run has it, and set rocm_run_result
    description:
      - Claim the host unless a job or another run has it, and set rocm_run_result.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: &id001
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
      rocm_when_busy:
        description: What to do with a host whose GPU or environment is in use. Another run of ours is never proceeded
          past.
        type: str
        choices:
          - skip
          - wait
          - proceed
        default: skip
      rocm_busy_timeout:
        description: Seconds to wait for such a host, before it is skipped.
        type: int
        default: 14400
      rocm_break_lock:
        description: Take a host over from a run that has died elsewhere.
        type: bool
        default: false
      rocm_guard_as_root:
        description: Look for jobs as root, which shows all that other users run. Setup does so whenever it needs
          root anyway.
        type: bool
        default: false
  release:
    short_description: Release it
    description:
      - Release it.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: *id001
