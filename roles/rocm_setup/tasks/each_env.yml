---
- name: Note what is to be done, in case it fails
  gfxlab.rocm.rocm_turn:
    event: began
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Fetch all that the environments need, before the system's ROCm is removed
  when: rocm_run_result.start.prepares
  block:
    - name: Prepare the other environments
      ansible.builtin.include_tasks: prepare.yml
      loop: "{{ rocm_run_result.start.other_envs }}"
      loop_control:
        loop_var: __rocm_current_env

    - name: Prepare the machine's environment
      ansible.builtin.include_tasks: prepare.yml

# The first environment comes last, so that the facts and the report describe it.
- name: Set up the other environments
  ansible.builtin.include_tasks: apply.yml
  loop: "{{ rocm_run_result.start.other_envs }}"
  loop_control:
    loop_var: __rocm_current_env

- name: Set up the machine's environment
  ansible.builtin.include_tasks: apply.yml

- name: Save the outcome
  gfxlab.rocm.rocm_turn:
    event: finished
  register: rocm_run_result # noqa: var-naming[no-role-prefix]
