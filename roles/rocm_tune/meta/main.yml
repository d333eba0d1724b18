---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Try the settings that can make the GPU faster, keep those that do, and set rocm_tune_result
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
