---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: report
  register: __rocm_report_plan

# A report is output, not state: it is written in check mode too, and never counts as a change.
- name: Save the report on the controller
  when: __rocm_report_step.directory is not none
  delegate_to: localhost
  become: false
  check_mode: false
  diff: false
  vars:
    ansible_become: false
  block:
    - name: Make the folder for reports # noqa: risky-file-permissions (an existing folder keeps its mode)
      ansible.builtin.file:
        path: "{{ __rocm_report_step.directory }}"
        state: directory
      changed_when: false

    - name: Write the report
      ansible.builtin.copy:
        dest: "{{ __rocm_report_step.directory }}/{{ inventory_hostname | replace('/', '_') }}.json"
        content: "{{ __rocm_report_data | to_nice_json(ensure_ascii=false) }}\n"
        mode: "0644"
      changed_when: false
