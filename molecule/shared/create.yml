---
- name: Start the scenario's hosts
  hosts: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_NAME', default='all') }}"
  gather_facts: false
  tasks:
    - name: Start the host
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - tests.lab.hosts
          - start
          - "{{ inventory_hostname }}"
          - "{{ hostvars[inventory_hostname].ansible_host }}"
          - "{{ lab_machine | to_json }}"
        expand_argument_vars: false
      delegate_to: localhost
      throttle: 1
      changed_when: true
      when: lab_machine is defined
