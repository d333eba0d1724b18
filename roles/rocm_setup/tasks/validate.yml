---
- name: Validate the environment
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_validate
    rolespec_validate: false
  when: "'rocm_validate' in __rocm_setup_roles"

- name: Keep the result for the report
  ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (rocm_report reads it)
    __rocm_validations: "{{ __rocm_validations | default([]) + [rocm_validate_result | default({}) | combine({'item': {'name': __rocm_current_env}})] }}"
  when: __rocm_current_env is defined
