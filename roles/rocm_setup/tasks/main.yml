---
# The plan has checked every setting, so the roles need not check their arguments again.
# A failure is only noted here. Ansible would end the rollout with a batch whose hosts have all failed.
- name: Set up the machine
  block:
    - name: Run the tasks of rocm_tasks_before
      ansible.builtin.include_tasks: before.yml
      when: rocm_tasks_before | default('', true) | length > 0

    - name: Claim the machine unless it is busy
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        rolespec_validate: false
      vars:
        __rocm_guard_has_root: "{{ ansible_facts.rocm_plan.needs_root }}"
        __rocm_guard_stopping: "{{ ansible_facts.rocm_plan.stops_services }}"
        __rocm_guard_pauses: "{{ ansible_facts.rocm_plan.pauses_services }}"
        __rocm_guard_only_adds: "{{ ansible_facts.rocm_plan.only_adds }}"

    - name: Check the servers before the first change
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: servers
      when: rocm_run_result.outcome == 'claimed' and ansible_facts.rocm_plan.actions | length > 0

    - name: Apply the plan
      ansible.builtin.include_tasks: each_env.yml
      when: rocm_run_result.outcome == 'claimed'
  rescue:
    - name: Explain the failure
      ansible.builtin.import_tasks: failed.yml

    - name: Go back to the state before
      block:
        - name: Undo and validate
          ansible.builtin.include_tasks: go_back.yml
          when: rocm_run_result.open_envs | length > 0
      rescue:
        - name: Say that the machine has not gone back
          ansible.builtin.debug:
            msg: The change could not be undone. Fix the error above, then run rollback.
  always:
    - name: Release the machine claim
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
        rolespec_validate: false

    - name: Run the tasks of rocm_tasks_after
      ansible.builtin.include_tasks: after.yml
      when: rocm_tasks_after | default('', true) | length > 0
