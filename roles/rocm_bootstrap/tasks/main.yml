---
# ansible_check_mode would miss the keyword check_mode; raw is skipped under either.
- name: See whether this is a dry run
  ansible.builtin.raw: exit 0
  changed_when: false
  register: __rocm_bootstrap_trial

# The script honours check mode by itself.
- name: Get WSL ready
  ansible.builtin.script:
    cmd: Initialize-Wsl.ps1 -Settings {{ __rocm_bootstrap_settings | to_json | b64encode }}
  vars:
    __rocm_bootstrap_settings:
      needs: "{{ lookup('ansible.builtin.file', 'needs.json') | from_json }}"
      distro: "{{ rocm_bootstrap_distro }}"
      user: "{{ rocm_bootstrap_user }}"
      update: "{{ rocm_bootstrap_update | bool }}"
      restart: "{{ rocm_bootstrap_restart | bool }}"
      compact: "{{ rocm_bootstrap_compact | bool }}"
      check: "{{ __rocm_bootstrap_trial is skipped }}"
  check_mode: false
  register: __rocm_bootstrap_ran
  changed_when: __rocm_bootstrap_ran.rc == 0 and (__rocm_bootstrap_ran.stdout_lines | last | from_json).changed

- name: Return the result to the caller
  ansible.builtin.set_fact:
    rocm_bootstrap_result: "{{ __rocm_bootstrap_ran.stdout_lines | last | from_json }}"

- name: Show the summary
  ansible.builtin.debug:
    msg: "{{ rocm_bootstrap_result | gfxlab.rocm.describe('bootstrap') }}"

- name: Stop at a blocker
  ansible.builtin.fail:
    msg: WSL is not ready. See above.
  when: rocm_bootstrap_result.state == 'blocked'
