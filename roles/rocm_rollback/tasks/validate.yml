---
- name: Bring back the saved settings
  ansible.builtin.import_tasks: settings.yml

- name: Validate the environment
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
