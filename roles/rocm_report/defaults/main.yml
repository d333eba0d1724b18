---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.

# A folder on the controller that receives <inventory_hostname>.json. A relative path starts from where Ansible was
# started.
rocm_report_dir:
