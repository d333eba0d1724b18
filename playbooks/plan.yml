---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Say what setup would do, and change nothing
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Look at the machine
      gfxlab.rocm.rocm_plan:
        refresh: true

    - name: Show the plan
      ansible.builtin.debug:
        msg: "{{ ansible_facts | gfxlab.rocm.report | gfxlab.rocm.describe('plan') | gfxlab.rocm.message }}"
      tags: [rocm_show_plan]

    - name: Save the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: save
