---
- name: Note what is to be done, in case it fails
  ansible.builtin.set_fact:
    __rocm_setup_plan: "{{ ansible_facts.rocm_plan }}"
    __rocm_setup_had_env: "{{ ansible_facts.rocm.env.kit.check | default('') | length > 0 }}"
    __rocm_setup_begun: "{{ ([ansible_facts.rocm_plan] + ansible_facts.rocm_plan.further_envs) | map(attribute='env.path') | list }}"

- name: Fetch all that the environments need, before the system's ROCm is removed
  when: __rocm_setup_plan.replaces_rocm and not __rocm_guard_plan.step.dry_run
  block:
    - name: Prepare the other environments
      ansible.builtin.include_tasks: prepare.yml
      loop: "{{ __rocm_setup_plan.further_envs | map(attribute='name') | list }}"
      loop_control:
        loop_var: __rocm_current_env

    - name: Prepare the host's environment
      ansible.builtin.include_tasks: prepare.yml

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
