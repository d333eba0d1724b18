---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: From WSL, build and validate an environment on Windows, with AMD's wheels or ZLUDA
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
