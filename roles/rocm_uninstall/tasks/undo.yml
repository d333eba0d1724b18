---
- name: Find what is built on the environments, and what will stay
  gfxlab.rocm.rocm_census_info:
    near: "{{ __rocm_uninstall_step.near }}"
  become: "{{ __rocm_uninstall_has_root }}"
  become_user: root
  register: __rocm_uninstall_found

- name: Stop the applications' services
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    state: stopped
  become: true
  become_user: root
  loop: "{{ __rocm_uninstall_step.services }}"

- name: Undo the changes in the user's files
  gfxlab.rocm.rocm_uninstall:
    path: "{{ __rocm_uninstall_step.path or omit }}"
    name: "{{ __rocm_uninstall_step.name or omit }}"
    with_packages: "{{ __rocm_uninstall_step.with_packages }}"
    user: "{{ __rocm_uninstall_step.user }}"
  become: "{{ __rocm_uninstall_step.become }}"
  register: __rocm_uninstall_user
  when: not __rocm_uninstall_step.everyone

- name: Undo the changes in the files of all users
  gfxlab.rocm.rocm_uninstall:
    everyone: true
    with_packages: "{{ __rocm_uninstall_step.with_packages }}"
  become: true
  become_user: root
  register: __rocm_uninstall_everyone
  when: __rocm_uninstall_step.everyone

- name: Take back what only this environment has asked for
  gfxlab.rocm.system_wishes:
    env: "{{ __rocm_uninstall_step.wishes.env }}"
    wanted: "{{ __rocm_uninstall_step.wishes.wanted }}"
    unwanted: "{{ __rocm_uninstall_step.wishes.unwanted }}"
  become: true
  become_user: root
  when: __rocm_uninstall_step.wishes is not none

- name: Undo the changes to the system
  gfxlab.rocm.rocm_uninstall:
    system: true
    leaving: "{{ __rocm_uninstall_everyone.whole_for | default([__rocm_uninstall_step.user]) }}"
    files: "{{ __rocm_uninstall_step.files or omit }}"
  become: true
  become_user: root
  register: __rocm_uninstall_system
  when: __rocm_uninstall_step.system or __rocm_uninstall_step.files | length > 0

- name: Show the summary
  ansible.builtin.debug:
    msg: "{{ __rocm_uninstall_results | gfxlab.rocm.describe('uninstall') | gfxlab.rocm.message }}"

- name: Fail if a user's part is left
  ansible.builtin.fail:
    msg: "{{ __rocm_uninstall_everyone.refused | join(' ') }}"
  when: __rocm_uninstall_everyone.refused | default([]) | length > 0

- name: Remove the saved settings
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: remember
  vars:
    __rocm_report_memory: # noqa: var-naming[no-role-prefix] (for that role)
      state: dropped
      path: "{{ __rocm_uninstall_step.path }}"
      name: "{{ __rocm_uninstall_step.name }}"
  when: __rocm_command is defined
