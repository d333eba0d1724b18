---
- name: Build the table # noqa: run-once[task]
  gfxlab.rocm.rocm_rollout:
    choose: table
  run_once: true
  register: __rocm_setup_endings

- name: Show the table # noqa: run-once[task]
  ansible.builtin.debug:
    msg: "{{ __rocm_setup_endings.table | gfxlab.rocm.message }}"
  run_once: true
