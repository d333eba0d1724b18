---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Remove what setup has installed, and restore what it has changed
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Undo the record
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_uninstall

    - name: Fail if the job was not done
      gfxlab.rocm.rocm_turn:
        event: ended
