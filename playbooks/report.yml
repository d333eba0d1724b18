---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml
  vars:
    __rocm_is_audit: true

- name: Audit the fleet, and change nothing
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  strategy: linear # one task sums up all hosts
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Audit the host, and show the summary
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_audit
        rolespec_validate: false # the audit checks every setting itself
