---
# A new version beside the old one has not been made current, and needs no undoing.
- name: Undo what this run has changed in the environment
  gfxlab.rocm.env_history:
    path: "{{ item }}"
    state: failed
    run: "{{ __rocm_guard_plan.step.run }}"
    user: "{{ rocm_run_result.start.user }}"
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  loop: "{{ rocm_run_result.open_envs }}"
  register: __rocm_setup_undone

- name: See which steps stay done
  gfxlab.rocm.rocm_turn:
    event: took_back
    details: "{{ __rocm_setup_undone.results }}"
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

# With no expectation of this run's: the environment has its earlier one again.
- name: Validate the environment as it is now
  gfxlab.rocm.hip_validate:
    python: "{{ ansible_facts.rocm_plan.env.python }}"
    device: "{{ rocm_run_result.revalidate.device }}"
    framework: "{{ rocm_run_result.revalidate.framework }}"
    timeout: "{{ rocm_run_result.revalidate.timeout }}"
    user: "{{ rocm_run_result.revalidate.user or omit }}"
    shared_by: "{{ rocm_run_result.revalidate.shared_by or omit }}"
  become: "{{ rocm_run_result.revalidate.become }}"
  async: "{{ rocm_run_result.revalidate.async_timeout }}"
  poll: 1
  register: __rocm_setup_revalidated
  failed_when: false
  when: rocm_run_result.revalidate.enabled

- name: Save what was rolled back
  gfxlab.rocm.rocm_turn:
    event: went_back
    details: "{{ __rocm_setup_revalidated }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Say what was rolled back
  ansible.builtin.debug:
    msg: "{{ rocm_run_result | gfxlab.rocm.describe('findings') | gfxlab.rocm.message }}"
  when: rocm_run_result.findings | length > 0
