---
- name: Switch to the previous version
  gfxlab.rocm.env_switch:
    path: "{{ __rocm_rollback_step.path }}"
    version: previous
    user: "{{ __rocm_rollback_step.user }}"
  become: "{{ __rocm_rollback_step.become }}"
  register: __rocm_rollback_switched

- name: Say that there is no previous version
  ansible.builtin.debug:
    msg: "{{ __rocm_rollback_step.path }} has no previous version to go back to."
  when: __rocm_rollback_switched is not changed

- name: Say where the user's files are
  ansible.builtin.debug:
    msg: "{{ __rocm_rollback_switched.files }}"
  when: __rocm_rollback_switched.files | length > 0

- name: Validate the environment # noqa: no-handler (the play's result depends on it)
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_doctor
    tasks_from: recheck
  vars:
    __rocm_implied: # noqa: var-naming[no-role-prefix] (doctor is to judge this environment by what it holds)
      rocm_env_path: "{{ __rocm_rollback_step.path }}"
      rocm_version: auto
      rocm_torch_source: auto
      rocm_torch_version:
      rocm_python_version:
      rocm_lock:
  when: __rocm_rollback_switched is changed
