---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Show the size of the wheel cache, and remove what no environment has
    description:
      - Show the size of the wheel cache, and remove what no environment has.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_prune_all:
        description: Empty the wheel cache. Otherwise only what no environment has is removed. Environments keep
          working.
        type: bool
        default: false
