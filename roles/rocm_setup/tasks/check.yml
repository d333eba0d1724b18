---
# For a host with several environments and no actions, and for check mode without --diff. It only reads, so it needs no claim.
- name: Validate each environment
  block:
    - name: Tell the caller whether WSL would have to restart
      ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the result of rocm_wsl)
        rocm_wsl_restart_required: true
      when: "'rocm_wsl' in __rocm_setup_roles"

    - name: Validate the other environments
      ansible.builtin.include_tasks: check_env.yml
      loop: "{{ ansible_facts.rocm_plan.further_envs | map(attribute='name') | list }}"
      loop_control:
        loop_var: __rocm_current_env

    - name: Validate the machine's environment
      ansible.builtin.include_tasks: check_env.yml

    - name: Save the outcome
      gfxlab.rocm.rocm_turn:
        event: finished
      register: rocm_run_result # noqa: var-naming[no-role-prefix]
  rescue:
    - name: Explain the failure
      ansible.builtin.import_tasks: failed.yml
