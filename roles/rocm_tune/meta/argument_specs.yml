---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Try the settings that can make the GPU faster, keep those that do, and set rocm_tune_result
    description:
      - Try the settings that can make the GPU faster, keep those that do, and set rocm_tune_result.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_tune_command:
        description: 'For tune: a program on the host to time in place of our workloads, as a list of words. It
          runs many times.'
        type: raw
        default: []
      rocm_tune_timeout:
        description: Seconds that tune may take for each environment.
        type: int
        default: 1800
