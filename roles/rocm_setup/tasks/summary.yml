---
- name: Show the summary
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: summary
    rolespec_validate: false
