---
- name: Validate the environment
  ansible.builtin.import_tasks: check_briefly.yml

- name: Show the summary
  ansible.builtin.import_tasks: summary.yml
  when: rocm_run_result.outcome != 'failed'
