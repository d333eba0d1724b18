---
- name: Set up PyTorch for an AMD GPU, and validate it
  hosts: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources) }}"
  gather_facts: false
  tasks:
    - name: Begin the report
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_report
        tasks_from: begin

    - name: Look at the host
      gfxlab.rocm.rocm_plan:
        refresh: true
        for_setup: true

    - name: Look at the owner's home
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: observe
      when: not ansible_facts.rocm.user.home_readable

    - name: Set the host up, and report however that ends
      block:
        - name: Show the plan, and stop at a blocker
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_preflight

        - name: Carry the plan out, or say why that failed
          block:
            - name: Carry the plan out
              ansible.builtin.include_role:
                name: gfxlab.rocm.{{ __rocm_role }}
              loop: "{{ ansible_facts.rocm_plan.roles }}"
              loop_control:
                loop_var: __rocm_role
          rescue:
            - name: Name the cause
              ansible.builtin.include_role:
                name: gfxlab.rocm.rocm_doctor
                tasks_from: failure

        - name: Sum up
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_report
            tasks_from: summary
          when: ansible_facts.rocm_plan.verdict == 'ready'
      always:
        - name: Save the report
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_report
