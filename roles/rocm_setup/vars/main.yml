---
__rocm_setup_causes: "{{ rocm_run_result.findings | default([]) + rocm_doctor_result.diagnosis.findings | default([]) }}"
__rocm_setup_roles: "{{ ansible_facts.rocm_plan.roles }}"
