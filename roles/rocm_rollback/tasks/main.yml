---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: rollback
    refresh: true
  register: __rocm_rollback_plan

- name: Roll back
  block:
    - name: Keep other runs off, and stay off a busy host
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_has_root: "{{ __rocm_rollback_step.become }}"

    - name: Switch and validate
      ansible.builtin.include_tasks: switch.yml
      when: rocm_run_result.outcome == 'claimed'
  rescue:
    - name: Explain the failure
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_doctor
        tasks_from: failure
  always:
    - name: Let other runs in
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
