---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Undo the last change that setup made to the environment
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  strategy: linear # all hosts tell their last run first
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Go back, and validate
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_rollback

    - name: Fail if the job was not done
      gfxlab.rocm.rocm_turn:
        event: ended
