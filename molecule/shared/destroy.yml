---
- name: Stop the lab's hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the containers
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, tests.lab.hosts, stop]
      changed_when: true
