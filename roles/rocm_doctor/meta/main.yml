---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Name what is wrong with the host and with rocm_error_log, and set rocm_doctor_result
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
