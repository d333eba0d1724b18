---
# For rocm_rollback, which has switched the environment that its step names.
- name: Look at the environment as it is now
  gfxlab.rocm.rocm_plan:
    windows: true
    refresh: true
  register: __rocm_windows_plan
  vars:
    __rocm_implied: # noqa: var-naming[no-role-prefix] (the settings may be those of the other version)
      rocm_windows_env_path: "{{ __rocm_rollback_step.windows_path }}"
      rocm_upgrade: in_place
      rocm_version: auto
      rocm_torch_version:
      rocm_python_version:
      rocm_lock:

- name: Bring back the saved settings
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_rollback
    tasks_from: settings

- name: Validate the build that was planned for it
  gfxlab.rocm.hip_validate:
    python: "{{ __rocm_windows_step.python }}"
    timeout: "{{ __rocm_windows_step.timeout }}"
  async: "{{ __rocm_windows_step.async_timeout }}"
  poll: 1
  register: rocm_validate_result # noqa: var-naming[no-role-prefix] (the same result as rocm_validate's)

- name: Show the summary
  ansible.builtin.debug:
    msg: "{{ ansible_facts | gfxlab.rocm.report(rocm_validate_result) | gfxlab.rocm.describe('outcome') | gfxlab.rocm.message }}"
