---
- name: Read the plan for this environment
  gfxlab.rocm.rocm_plan:
    role: rollback
  register: __rocm_rollback_plan

- name: Undo the last change
  gfxlab.rocm.env_history:
    path: "{{ __rocm_rollback_path }}"
    state: undone
    user: "{{ __rocm_rollback_step.user }}"
  become: "{{ __rocm_rollback_step.become }}"
  register: __rocm_rollback_undone

- name: Refuse a version that cannot work
  ansible.builtin.fail:
    msg: "{{ __rocm_rollback_step.refusal }}"
  when: __rocm_rollback_undone.previous is not none and __rocm_rollback_step.refusal is not none

- name: Bring the user's own packages along
  gfxlab.rocm.env_carry:
    path: "{{ __rocm_rollback_path }}"
    version: "{{ __rocm_rollback_undone.previous }}"
    conda: "{{ __rocm_rollback_step.conda or omit }}"
    channels: "{{ __rocm_rollback_step.channels }}"
    index_url: "{{ __rocm_rollback_step.index_url or omit }}"
    network: "{{ __rocm_rollback_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
    user: "{{ __rocm_rollback_step.user }}"
    timeout: "{{ __rocm_rollback_step.timeout }}"
  become: "{{ __rocm_rollback_step.become }}"
  register: __rocm_rollback_carried
  when: __rocm_rollback_undone.previous is not none

- name: Say what is rolled back
  ansible.builtin.debug:
    msg: "{{ {'lines': __rocm_rollback_lines} | gfxlab.rocm.describe('rollback') | gfxlab.rocm.message }}"

- name: Switch to the previous version
  gfxlab.rocm.env_switch:
    path: "{{ __rocm_rollback_path }}"
    version: previous
    user: "{{ __rocm_rollback_step.user }}"
  become: "{{ __rocm_rollback_step.become }}"
  register: __rocm_rollback_switched
  when: __rocm_rollback_undone.previous is not none

- name: Say where the user's files are
  ansible.builtin.debug:
    msg: "{{ __rocm_rollback_switched.files }}"
  when: __rocm_rollback_switched.files | default([]) | length > 0

- name: Note whether there was anything to undo
  gfxlab.rocm.rocm_turn:
    event: undid
    details: "{{ __rocm_rollback_undone }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Keep it only if it passes validation
  when: __rocm_rollback_undone.goes_back
  block:
    - name: Validate the environment
      ansible.builtin.include_tasks: validate.yml
      when: __rocm_rollback_step.windows_path is none

    - name: Validate the environment on Windows
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_windows
        tasks_from: rollback
      when: __rocm_rollback_step.windows_path is not none and not __rocm_rollback_step.dry_run

    - name: Let go of what was undone
      gfxlab.rocm.env_history:
        path: "{{ __rocm_rollback_path }}"
        state: settled
        user: "{{ __rocm_rollback_step.user }}"
      become: "{{ __rocm_rollback_step.become }}"
  rescue:
    - name: Go forward again
      ansible.builtin.include_tasks: redo.yml
