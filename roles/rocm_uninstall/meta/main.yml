---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Remove what the roles have installed, and restore what they have changed
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
