---
- name: Run the real playbook
  ansible.builtin.import_playbook: gfxlab.rocm.setup
