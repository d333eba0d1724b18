---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Claim the host, run the planned roles, and leave the outcome in rocm_run_result
    description:
      - Claim the host, run the planned roles, and leave the outcome in rocm_run_result.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_accept_gpus:
        description: Say once that a GPU was removed on purpose. Otherwise a host that has lost one is blocked,
          and faulty.
        type: bool
        default: false
      rocm_envs:
        description: Several environments, each a name with its own settings. See docs/guide/environments.md.
        type: dict
        default: {}
      rocm_exact:
        description: Also remove the packages and applications that setup has installed and that the settings no
          longer ask for. A rollback brings them back. What you have installed by hand stays.
        type: bool
        default: false
      rocm_check_servers:
        description: Before the first change, ask the servers that the plan needs, and stop if a download would
          fail.
        type: bool
        default: true
      rocm_canary:
        description: 'For a host: true sets it up first, and the others only once it has passed validation; false
          for all turns that off. By default the first host of each kind that has changes to make is a canary for
          its kind.'
        type: bool
      rocm_tasks_before:
        description: A file of tasks on the controller, which setup runs for each host before its turn, as to drain
          a node. If one fails, the host is not changed.
        type: str
      rocm_tasks_after:
        description: The same after its turn, however that has ended; rocm_run_result.outcome tells how.
        type: str
