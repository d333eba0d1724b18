---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Also remove an environment into which you have installed packages yourself. Your own files and edits stay.
rocm_uninstall_packages: false

# Undo what setup has done for every user of the host, and then for the system. Their own files stay.
rocm_uninstall_all_users: false
