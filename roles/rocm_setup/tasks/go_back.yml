---
# A new version beside the old one has not been made current, and needs no undoing.
- name: Undo what this run has changed in the environment
  gfxlab.rocm.env_history:
    path: "{{ item }}"
    state: failed
    run: "{{ __rocm_guard_plan.step.run }}"
    user: "{{ __rocm_setup_plan.env.user }}"
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  loop: "{{ __rocm_setup_begun }}"
  register: __rocm_setup_undone

- name: Say what is as before, and what is not
  when: __rocm_setup_had_env | bool or __rocm_setup_undone is changed or __rocm_setup_plan.root_steps | length > 0
  block:
    - name: See which steps stay done
      gfxlab.rocm.rocm_rollout:
        since: "{{ __rocm_setup_plan }}"
      become: "{{ not ansible_facts.rocm.user.is_current }}"
      register: __rocm_setup_left

    # With no expectation of this run's: the environment has its earlier one again.
    - name: Validate the environment as it is now
      gfxlab.rocm.hip_validate:
        python: "{{ ansible_facts.rocm_plan.env.python }}"
        device: "{{ __rocm_setup_left.step.device }}"
        framework: "{{ __rocm_setup_left.step.framework }}"
        timeout: "{{ __rocm_setup_left.step.timeout }}"
        user: "{{ __rocm_setup_left.step.user or omit }}"
        shared_by: "{{ __rocm_setup_left.step.shared_by or omit }}"
      become: "{{ __rocm_setup_left.step.become }}"
      async: "{{ __rocm_setup_left.step.async_timeout }}"
      poll: 1
      register: __rocm_setup_revalidated
      failed_when: false
      when:
        - __rocm_setup_had_env | bool
        - (__rocm_setup_undone is changed and __rocm_setup_was_invalid | bool)
          or (__rocm_setup_plan.replaces_rocm and __rocm_setup_left.done | length > 0)

    - name: Put that into words
      gfxlab.rocm.rocm_rollout:
        undone: "{{ __rocm_setup_undone_lines }}"
        done: "{{ __rocm_setup_left.done }}"
        validation: "{{ __rocm_setup_revalidated }}"
      register: __rocm_setup_back

    - name: Save what was rolled back
      ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the result of the whole run)
        rocm_run_result: "{{ __rocm_setup_back.run }}"

    - name: Say what was rolled back
      ansible.builtin.debug:
        msg: "{{ rocm_run_result | gfxlab.rocm.describe('findings') | gfxlab.rocm.message }}"
      when: rocm_run_result.findings | length > 0
