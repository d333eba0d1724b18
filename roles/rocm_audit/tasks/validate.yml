---
- name: Validate, and go on after a failure # noqa: ignore-errors (the result goes into the report)
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_doctor
    tasks_from: validate
  vars:
    __rocm_doctor_measures: true # noqa: var-naming[no-role-prefix] (for that role)
  ignore_errors: true
  ignore_unreachable: true
