---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Look for jobs as root, which shows all that other users run. Setup does so whenever it needs root anyway.
rocm_guard_as_root: false
