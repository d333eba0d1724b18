---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Edit .wslconfig and /etc/wsl.conf, and set rocm_wsl_restart_required
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
