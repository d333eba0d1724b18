---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Find the settings that make each machine's GPU faster
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Measure, and keep what helps
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_tune

    - name: Fail if the job was not done
      gfxlab.rocm.rocm_turn:
        event: ended
