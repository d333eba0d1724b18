---
- name: Check whether the canaries passed
  gfxlab.rocm.rocm_turn:
    event: after_canaries
    details: "{{ __rocm_setup_order.gates[inventory_hostname] | default([]) }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Say why the host is held
  ansible.builtin.debug:
    msg: "{{ rocm_run_result | gfxlab.rocm.describe('skip') | gfxlab.rocm.message }}"
  when: rocm_run_result.outcome == 'held'

# Other hosts have taken their time since the plan was made.
- name: Look at the host again
  gfxlab.rocm.rocm_plan:
    refresh: true
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  when: rocm_run_result.next == 'apply' and inventory_hostname in __rocm_setup_order.gates

- name: Set up the host
  ansible.builtin.include_tasks: main.yml
  when: rocm_run_result.next == 'apply'
