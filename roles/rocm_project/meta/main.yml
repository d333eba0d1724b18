---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Merge the build for this GPU into a uv project's pyproject.toml
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
