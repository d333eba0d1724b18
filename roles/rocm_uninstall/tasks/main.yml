---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: uninstall
    refresh: true
  register: __rocm_uninstall_plan

- name: Stop if it is not clear what to remove
  ansible.builtin.fail:
    msg: "{{ __rocm_uninstall_step.error }}"
  when: __rocm_uninstall_step.error is not none

- name: Uninstall
  block:
    - name: Claim the machine unless it is busy
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_has_root: "{{ __rocm_uninstall_has_root }}"
        __rocm_guard_stopping: "{{ __rocm_uninstall_step.services }}"

    - name: Undo the records
      ansible.builtin.include_tasks: undo.yml
      when: rocm_run_result.outcome == 'claimed'
  always:
    - name: Release the machine claim
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
