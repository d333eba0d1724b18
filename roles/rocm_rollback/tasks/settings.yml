---
- name: Take the saved settings that belong to this state
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: remember
  vars:
    __rocm_report_memory: # noqa: var-naming[no-role-prefix] (for that role)
      state: restored
      path: "{{ __rocm_rollback_path }}"
  when: __rocm_command is defined
