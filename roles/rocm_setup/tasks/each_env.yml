---
# The first environment comes last, so that the facts and the report describe it.
- name: Set up the other environments
  ansible.builtin.include_tasks: apply.yml
  loop: "{{ ansible_facts.rocm_plan.further_envs | map(attribute='name') | list }}"
  loop_control:
    loop_var: __rocm_current_env

- name: Set up the host's environment
  ansible.builtin.include_tasks: apply.yml

- name: Save the outcome
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the result of the whole run)
    rocm_run_result:
      outcome: "{{ 'reboot' if ansible_facts.rocm_plan.needs_reboot and not ansible_check_mode else 'done' }}"
