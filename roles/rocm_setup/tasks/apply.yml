---
- name: Stop if the host has changed for the worse meanwhile
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
  when: ansible_facts.rocm_plan.verdict == 'blocked'

- name: Run the roles
  ansible.builtin.include_role:
    name: gfxlab.rocm.{{ __rocm_setup_role }}
  loop: "{{ ansible_facts.rocm_plan.roles }}"
  loop_control:
    loop_var: __rocm_setup_role

- name: Sum up
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: summary

- name: Note how it ended
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the result of the whole run)
    rocm_run_result:
      outcome: "{{ 'reboot' if ansible_facts.rocm_plan.needs_reboot and not ansible_check_mode else 'done' }}"
