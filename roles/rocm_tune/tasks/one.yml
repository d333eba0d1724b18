---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: tune
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  register: __rocm_tune_plan

- name: Try each setting
  gfxlab.rocm.env_trials:
    python: "{{ __rocm_tune_step.python }}"
    candidates: "{{ __rocm_tune_step.candidates }}"
    command: "{{ __rocm_tune_step.command }}"
    chdir: "{{ __rocm_tune_folder | default(omit) }}"
    timeout: "{{ __rocm_tune_step.seconds }}"
    user: "{{ __rocm_tune_step.user }}"
  become: "{{ __rocm_tune_step.become }}"
  async: "{{ __rocm_tune_step.async_timeout }}"
  poll: 1
  register: rocm_tune_result

- name: Keep what helps, as one change
  when: rocm_tune_result.variables | length > 0
  become: "{{ __rocm_tune_step.become }}"
  block:
    - name: Keep what is about to be replaced, for a rollback
      gfxlab.rocm.env_history:
        path: "{{ __rocm_tune_step.path }}"
        state: begun
        run: "{{ __rocm_tune_step.run }}"
        user: "{{ __rocm_tune_step.user }}"

    - name: Set the variables
      gfxlab.rocm.env_tuning:
        path: "{{ __rocm_tune_step.path }}"
        subject: "{{ __rocm_tune_step.subject }}"
        variables: "{{ rocm_tune_result.variables }}"
        user: "{{ __rocm_tune_step.user }}"

    - name: Note what a rollback is to undo
      gfxlab.rocm.env_history:
        path: "{{ __rocm_tune_step.path }}"
        state: finished
        user: "{{ __rocm_tune_step.user }}"

- name: Show the times before and after
  ansible.builtin.debug:
    msg: "{{ rocm_tune_result.lines | gfxlab.rocm.message }}"
