---
- name: Make the plan
  gfxlab.rocm.rocm_plan:
    if_missing: true

- name: Save the report
  ansible.builtin.import_tasks: save.yml
