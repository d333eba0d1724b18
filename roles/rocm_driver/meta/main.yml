---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
galaxy_info:
  author: The gfxlab.rocm maintainers
  description: Check the kernel driver of a native host; on request install AMD's, or give an APU memory
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
allow_duplicates: true
