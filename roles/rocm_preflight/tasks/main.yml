---
- name: Make the plan and show it
  ansible.builtin.import_tasks: show.yml

- name: Stop at a blocker
  ansible.builtin.import_tasks: stop.yml
