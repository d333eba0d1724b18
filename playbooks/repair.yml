---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Repair what doctor finds, and validate
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Repair the machine, and report however that ends
      block:
        - name: Repair the machine
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_doctor
            tasks_from: repair
      always:
        - name: Save the report
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_report
          when: ansible_facts.rocm_plan is defined

    - name: Fail if the job was not done
      gfxlab.rocm.rocm_turn:
        event: ended
