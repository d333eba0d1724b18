---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - {stage: before, hosts: by_installer with_dkms boxed, shell: /opt/lab/standins/contents.sh > /run/contents}
      - {stage: first, run: setup}
      - {stage: removed, run: uninstall}
