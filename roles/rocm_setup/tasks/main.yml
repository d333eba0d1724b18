---
# A failure is only noted here. Ansible would end the rollout with a batch whose hosts have all failed.
- name: Set the host up
  block:
    - name: Keep other runs off, and stay off a busy host
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_has_root: "{{ ansible_facts.rocm_plan.needs_root }}"

    - name: Carry the plan out
      ansible.builtin.include_tasks: each_env.yml
      when: rocm_run_result.outcome == 'claimed'
  rescue:
    - name: Note the failure
      ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the result of the whole run)
        rocm_run_result: {outcome: failed}

    - name: Name the cause
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_doctor
        tasks_from: explain
  always:
    - name: Let other runs in
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
