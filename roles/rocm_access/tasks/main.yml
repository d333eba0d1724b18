---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: access
  register: __rocm_access_plan

- name: Give the user the GPU's groups
  when: __rocm_access_step.groups | length > 0
  become: true
  block:
    - name: Create the groups
      ansible.builtin.group:
        name: "{{ item }}"
        system: true
      loop: "{{ __rocm_access_step.groups }}"
      register: __rocm_access_created

    # In check mode the module user fails on a group that does not exist yet; that change is reported above.
    - name: Add the user to the groups
      ansible.builtin.user:
        name: "{{ __rocm_access_step.user }}"
        groups: "{{ __rocm_access_step.groups }}"
        append: true
        create_home: false
      when: not (__rocm_access_step.dry_run and __rocm_access_created is changed)
