---
- name: See whether the host is free to be a canary
  gfxlab.rocm.rocm_claim:
    env_path: "{{ ansible_facts.rocm_plan.env.path }}"
    other_env_paths: "{{ ansible_facts.rocm_plan.further_envs | map(attribute='env.path') | list }}"
    stopping: "{{ ansible_facts.rocm_plan.stops_services + ansible_facts.rocm_plan.running_services }}"
    beside_idle: "{{ ansible_facts.rocm_plan.only_adds }}"
  check_mode: true
  become: "{{ ansible_facts.rocm_plan.needs_root }}"
  register: __rocm_setup_free
  when: ansible_play_hosts | length > 1

- name: Choose the canaries # noqa: run-once[task]
  gfxlab.rocm.rocm_rollout:
    choose: order
  run_once: true
  register: __rocm_setup_order

- name: Set up the canary
  ansible.builtin.include_tasks: main.yml
  when: inventory_hostname in __rocm_setup_order.canaries

# Not with serial, which ends the whole run at a batch whose hosts have all dropped off, and cannot read group_vars.
# Hosts that include the file for the same item go together, and one item after the other.
- name: Set up the batches in their order
  throttle: 1
  block:
    - name: Set up the machine, if its canaries have passed
      ansible.builtin.include_tasks:
        file: after_canaries.yml
        apply:
          throttle: 0
      loop: ["{{ __rocm_setup_order.batches[inventory_hostname] | default(0) }}"]
      loop_control:
        loop_var: __rocm_setup_batch
      when: rocm_run_result.next == 'apply'
