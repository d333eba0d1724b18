---
- name: Make the plan for this environment
  gfxlab.rocm.rocm_plan:
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  when: rocm_envs | default({}) | length > 0

- name: Validate the environment
  ansible.builtin.import_tasks: validate.yml

- name: Show the summary
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: summary
    rolespec_validate: false
