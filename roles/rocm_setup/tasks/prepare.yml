---
- name: Make the plan for this environment
  gfxlab.rocm.rocm_plan:
  become: "{{ not ansible_facts.rocm.user.is_current }}"

- name: Use the mirror
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_mirror
    rolespec_validate: false
  when: "'rocm_mirror' in __rocm_setup_roles"

- name: Install all packages, without what needs the new ROCm
  ansible.builtin.include_tasks: build.yml
  vars:
    __rocm_setup_prepares: true
