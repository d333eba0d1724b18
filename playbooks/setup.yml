---
- name: Find rocm_hosts in the inventory
  ansible.builtin.import_playbook: parts/inventory.yml

- name: Plan PyTorch for each host's AMD GPU
  hosts: &hosts >-
    {{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars | default({})) }}
  gather_facts: false
  strategy: linear # the hosts wait for each other
  tasks:
    # A role's tag also selects the plan, the host claim and the report. "always" would do that for other people's tags
    # too. It is not on the play, where ansible-core 2.16 expands no template.
    - name: Plan, and choose the order
      tags: &tags ["{{ ansible_run_tags | gfxlab.rocm.setup_tag }}"]
      block:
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

        - name: Show the plan
          ansible.builtin.import_role:
            name: gfxlab.rocm.rocm_preflight
            tasks_from: show
            rolespec_validate: false

        - name: See whether the host is free to be a canary
          gfxlab.rocm.rocm_claim:
            env_path: "{{ ansible_facts.rocm_plan.env.path }}"
            other_env_paths: "{{ ansible_facts.rocm_plan.further_envs | map(attribute='env.path') | list }}"
            stopping: "{{ ansible_facts.rocm_plan.stops_services }}"
            beside_idle: "{{ ansible_facts.rocm_plan.only_adds }}"
          check_mode: true
          become: "{{ ansible_facts.rocm_plan.needs_root }}"
          register: __rocm_setup_free
          when: ansible_facts.rocm_plan.actions | length > 0 and ansible_play_hosts | length > 1

        - name: Choose the canaries # noqa: run-once[task]
          gfxlab.rocm.rocm_rollout:
          run_once: true
          register: __rocm_setup_order

- name: Set up and validate the canaries
  hosts: *hosts
  gather_facts: false
  strategy: linear
  tasks:
    - name: Meet the canaries
      tags: *tags
      block:
        - name: Set up the host
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_setup
            rolespec_validate: false
          when: inventory_hostname in __rocm_setup_order.canaries

# Not with serial, which ends the whole run at a batch whose hosts have all dropped off, and cannot read group_vars.
# Hosts that include the role for the same item go together, and one item after the other.
- name: Set up and validate the other hosts, in batches
  hosts: *hosts
  gather_facts: false
  strategy: linear
  tasks:
    - name: Meet the batches in their order
      throttle: 1
      tags: *tags
      block:
        - name: Set up the host, if its canaries have passed
          ansible.builtin.include_role:
            name: gfxlab.rocm.rocm_setup
            tasks_from: after_canaries
            apply:
              throttle: 0
          loop: ["{{ __rocm_setup_order.batches[inventory_hostname] | default(0) }}"]
          loop_control:
            loop_var: __rocm_setup_batch
          when: inventory_hostname in __rocm_setup_order.batches

- name: Report how it ended
  hosts: *hosts
  gather_facts: false
  strategy: linear
  tasks:
    - name: Save the report, and fail the hosts that were not set up
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_setup
        tasks_from: finish
      tags: *tags
