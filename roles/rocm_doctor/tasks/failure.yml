---
- name: Explain the failure
  ansible.builtin.import_tasks: explain.yml

- name: Stop
  ansible.builtin.fail:
    msg: "{{ rocm_doctor_result.diagnosis.findings[0].summary | default('A step failed.') }} See above."
