---
- name: Take the steps
  ansible.builtin.import_playbook: ../shared/steps.yml
  vars:
    lab_steps:
      - {stage: no_ca, run: "setup --limit behind -e rocm_ca_file=", status: 2}
      - {stage: wrong, run: "setup --limit behind -e rocm_proxy=http://lab:Wr0ng.s3cret@10.89.7.9:3128", status: 2}
      - {stage: malformed, run: "setup --limit behind -e rocm_proxy=lab:Wr0ng/s3cret@10.89.7.9", status: 2}
      - {stage: sudo_log, hosts: behind behind_too, shell: echo Defaults logfile=/var/log/sudo.log > /etc/sudoers.d/log}
      - {stage: first, shell: "ANSIBLE_STDOUT_CALLBACK=default play setup --limit 'behind*' --diff -vvvv > verbose.log"}
      - {stage: audit, run: report}
