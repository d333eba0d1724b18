---
- name: Write the lock file
  gfxlab.rocm.rocm_freeze:
  register: __rocm_freeze_written

- name: Say what it holds
  ansible.builtin.debug:
    msg: "{{ __rocm_freeze_written.lines }}"
