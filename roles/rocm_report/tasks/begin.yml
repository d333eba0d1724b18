---
- name: Forget the results of an earlier playbook in this run
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the results of other roles)
    rocm_doctor_result: {}
    rocm_run_result: {}
    rocm_validate_result: {}
    __rocm_validations: []
    __rocm_not_done: ""
    __rocm_setup_begun: []
    __rocm_setup_has_changed: false
