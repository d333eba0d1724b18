---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: rollback
    refresh: true
  register: __rocm_rollback_plan

- name: See which run has last changed each environment
  gfxlab.rocm.env_history:
    path: "{{ item.path }}"
    state: seen
    user: "{{ __rocm_rollback_step.user }}"
  become: "{{ __rocm_rollback_step.become }}"
  loop: "{{ __rocm_rollback_envs }}"
  loop_control:
    label: "{{ item.path }}"
  register: __rocm_rollback_seen

- name: Choose those that the last run of all has changed
  gfxlab.rocm.rocm_rollout:
    choose: rollback
  register: __rocm_rollback_chosen

- name: Say that this machine is left as it is
  ansible.builtin.debug:
    msg: "{{ __rocm_rollback_chosen | gfxlab.rocm.describe('rollback') | gfxlab.rocm.message }}"
  when: __rocm_rollback_chosen.envs | length == 0

- name: Roll back
  when: __rocm_rollback_chosen.envs | length > 0
  block:
    - name: Claim the machine unless it is busy
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_pauses: true
        __rocm_guard_has_root: "{{ __rocm_rollback_step.become }}"

    - name: Go back in each of them
      ansible.builtin.include_tasks: undo.yml
      loop: "{{ __rocm_rollback_chosen.envs }}"
      loop_control:
        loop_var: __rocm_current_env
      when: rocm_run_result.outcome == 'claimed'
  always:
    - name: Release the machine claim
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release
