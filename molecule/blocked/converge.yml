---
- name: Run playbooks whose exit status is under test
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Expect plan to succeed, and setup to fail
      ansible.builtin.command:
        argv:
          - ansible-playbook
          - gfxlab.rocm.{{ item.playbook }}
          - --inventory={{ playbook_dir }}/../inventory
          - --limit={{ item.hosts }}
      loop:
        - {playbook: plan, hosts: blocked, status: 0}
        - {playbook: setup, hosts: nvidia, status: 0}
        - {playbook: setup, hosts: blocked, status: 2}
      register: run
      changed_when: false
      failed_when: run.rc != item.status or run.stdout is search('changed=[1-9]')
