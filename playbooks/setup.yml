---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Plan PyTorch for each machine's AMD GPU
  hosts: &hosts >-
    {{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}
  gather_facts: false
  strategy: linear # the hosts wait for each other
  vars:
    __rocm_is_converged: "{{ ansible_facts.rocm_plan.verdict == 'ready' and not (ansible_facts.rocm_plan.actions or rocm_envs | default({})) }}"
    # Among several hosts, the closing table says all of one that has no work.
    __rocm_is_brief: "{{ __rocm_is_converged | bool and ansible_play_hosts_all | length > 1 and ansible_verbosity == 0 }}"
    __rocm_check: "{{ 'check_briefly' if __rocm_is_brief | bool else 'check_one' if __rocm_is_converged | bool else 'check' }}"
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

        - name: Show the plan
          ansible.builtin.debug:
            msg: "{{ ansible_facts | gfxlab.rocm.report | gfxlab.rocm.describe('plan') | gfxlab.rocm.message }}"
          when: not __rocm_is_brief | bool
          tags: [rocm_show_plan]

        - name: Compare the machine with the settings
          gfxlab.rocm.rocm_turn:
            event: planned
          register: rocm_run_result

        - name: Validate and sum up a machine on which nothing is to be changed
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_setup
            tasks_from: "{{ 'summary' if rocm_run_result.next == 'summary' else __rocm_check }}"
            rolespec_validate: false
          when: rocm_run_result.next == 'check' or (rocm_run_result.next == 'summary' and not __rocm_is_brief | bool)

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
