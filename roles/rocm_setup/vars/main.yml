---
__rocm_setup_causes: "{{ rocm_doctor_result.diagnosis.findings | default([]) + rocm_run_result.findings | default([]) }}"
__rocm_setup_roles: "{{ ansible_facts.rocm_plan.roles }}"
__rocm_setup_undone_lines: "{{ __rocm_setup_undone.results | map(attribute='lines') | flatten }}"
