---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# A folder on the controller that receives <inventory_hostname>.json. A relative path starts from where Ansible was
# started.
rocm_report_dir:

# Also write the report without names, addresses, serials and credentials, as public-report-<number>.json, into
# rocm_report_dir or else the current folder.
rocm_report_public: false

# For the playbook report: also validate each host that is not in use, and compare the cards' speed.
rocm_report_validate: false

# For the playbook report: fail hosts that are unreachable, blocked or faulty, or that have drifted.
rocm_report_strict: false
