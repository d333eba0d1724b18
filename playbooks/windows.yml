---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Set up PyTorch on the Windows side of WSL
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Set up and report
      block:
        - name: Build and validate the environment
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_windows
      always:
        - name: Save the report
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_report

    - name: Fail if the job was not done
      gfxlab.rocm.rocm_turn:
        event: ended
