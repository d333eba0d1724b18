---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Connect Jupyter, VS Code, shells, Lmod and conda to the environment, and create folders
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
