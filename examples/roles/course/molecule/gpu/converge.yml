---
- name: Run the role as for a machine with an AMD GPU
  hosts: classroom
  gather_facts: false
  tasks:
    - name: Include the role
      ansible.builtin.include_role:
        name: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
