---
- name: Look at the machine
  gfxlab.rocm.rocm_plan:
    refresh: true

- name: Look into the owner's home as root
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: observe
  when: not ansible_facts.rocm.user.home_readable

- name: Tune a machine that has an AMD GPU
  when: ansible_facts.rocm_plan.verdict != 'skipped'
  block:
    - name: Claim the machine unless it is busy
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_pauses: true
        __rocm_guard_has_root: "{{ not ansible_facts.rocm.user.is_current }}"

    - name: Tune the other environments
      ansible.builtin.include_tasks: one.yml
      loop: "{{ ansible_facts.rocm_plan.further_envs | map(attribute='name') | list }}"
      loop_control:
        loop_var: __rocm_current_env
      when: rocm_run_result.outcome == 'claimed'

    - name: Tune the machine's environment
      ansible.builtin.include_tasks: one.yml
      when: rocm_run_result.outcome == 'claimed'
  always:
    - name: Release the machine claim
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
