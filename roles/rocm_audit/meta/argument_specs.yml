---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Compare the hosts with the settings, and write fleet.csv and fleet.html
    description:
      - Compare the hosts with the settings, and write fleet.csv and fleet.html.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_report_validate:
        description: 'For the playbook report: also validate each host that is not in use, and compare the cards''
          speed.'
        type: bool
        default: false
      rocm_report_strict:
        description: 'For the playbook report: fail hosts that are unreachable, blocked or faulty, or that have
          drifted.'
        type: bool
        default: false
