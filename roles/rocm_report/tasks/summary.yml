---
- name: Save the settings for the next command of gfxlab
  ansible.builtin.include_tasks: remember.yml
  when: __rocm_command is defined

- name: Show the summary
  ansible.builtin.debug:
    msg: "{{ __rocm_report_data | gfxlab.rocm.describe(__rocm_summary | default('outcome'), __rocm_report_restart | bool) | gfxlab.rocm.message }}"
  vars:
    __rocm_report_restart: "{{ rocm_wsl_restart_required | default(false) }}"
  when: not ansible_check_mode
