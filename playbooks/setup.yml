---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Plan PyTorch for each machine's AMD GPU
  hosts: &hosts >-
    {{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}
  gather_facts: false
  strategy: linear # the hosts wait for each other
  tasks:
    # A role's tag also selects the plan, the host claim and the report. "always" would do that for other people's tags
    # too. It is not on the play, where ansible-core 2.16 expands no template.
    - name: Plan, and finish the machines that have no work
      tags: &tags ["{{ ansible_run_tags | gfxlab.rocm.setup_tag }}"]
      block:
        - name: Begin the report
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_report
            tasks_from: begin

        - name: Look at the machine
          gfxlab.rocm.rocm_plan:
            refresh: true
            for_setup: true

        - name: Look into the owner's home as root
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_preflight
            tasks_from: observe
          when: not ansible_facts.rocm.user.home_readable and not __rocm_asking.root | default(false)

        - name: Compare the machine with the settings
          gfxlab.rocm.rocm_turn:
            event: planned
          register: rocm_run_result

        - name: Show the plan
          ansible.builtin.debug:
            msg: "{{ ansible_facts | gfxlab.rocm.report | gfxlab.rocm.describe('plan') | gfxlab.rocm.message }}"
          when: not rocm_run_result.is_brief
          tags: [rocm_show_plan]

        - name: Validate and sum up a machine on which nothing is to be changed
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_setup
            tasks_from: "{{ rocm_run_result.next }}"
            rolespec_validate: false
          when: rocm_run_result.next not in ['nothing', 'apply']

- name: Set up and validate the machines that have work
  hosts: *hosts
  gather_facts: false
  strategy: linear
  tasks:
    - name: Roll the plan out
      tags: *tags
      block:
        - name: Set up the canaries, and then the others in batches
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_setup
            tasks_from: rollout
            rolespec_validate: false
          when: rocm_run_result.next == 'apply'

- name: Report how it ended
  hosts: *hosts
  gather_facts: false
  strategy: linear
  tasks:
    - name: Save the report, and fail the machines that were not set up
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_setup
        tasks_from: finish
      tags: *tags
