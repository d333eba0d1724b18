---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Save the host report in rocm_report_dir
    description:
      - Save the host report in rocm_report_dir.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: &id001
      rocm_report_dir:
        description: A folder on the controller that receives <inventory_hostname>.json. A relative path starts
          from where Ansible was started.
        type: str
      rocm_report_public:
        description: Also write the report without names, addresses, serials and credentials, as public-report-<number>.json,
          into rocm_report_dir or else the current folder.
        type: bool
        default: false
  summary:
    short_description: Show how the set-up ended
    description:
      - Show how the set-up ended.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: *id001
