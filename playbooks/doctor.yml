---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Find problems, and change nothing
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Diagnose the machine
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_doctor

    - name: Save the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
