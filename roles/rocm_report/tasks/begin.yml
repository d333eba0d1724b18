---
- name: Forget the results of an earlier playbook in this run
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the results of other roles)
    rocm_doctor_result: {}
    rocm_run_result: {}
    rocm_validate_result: {changed: false, skipped: true, status: skipped, findings: []}
    rocm_wsl_restart_required: "{{ rocm_wsl_restart_required | default(false) | bool }}"
    __rocm_validations: []
