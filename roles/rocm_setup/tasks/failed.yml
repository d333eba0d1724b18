---
- name: Save the failure
  gfxlab.rocm.rocm_turn:
    event: failed
    details: "{{ ansible_failed_task.action }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Explain the failure
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_doctor
    tasks_from: explain
