---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Download what the hosts' plans need into rocm_bundle_dir
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
