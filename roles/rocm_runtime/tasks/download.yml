---
- name: Add AMD's repository
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_repo
  vars:
    __rocm_repo_caller_updates: true # noqa: var-naming[no-role-prefix] (for that role)

- name: Download the system packages
  gfxlab.rocm.system_packages:
    name: "{{ __rocm_runtime_step.packages + __rocm_runtime_step.compiler }}"
    absent: "{{ __rocm_runtime_step.remove }}"
    deb: "{{ __rocm_runtime_step.deb or omit }}"
    bundle: "{{ __rocm_runtime_step.bundles.system or omit }}"
    only_download: true
    network: "{{ __rocm_runtime_network }}"
    timeout: "{{ __rocm_runtime_step.timeout }}"
  become: true
  become_user: root
  async: "{{ __rocm_runtime_step.async_timeout }}"
  poll: 1
