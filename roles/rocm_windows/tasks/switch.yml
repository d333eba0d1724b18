---
- name: Switch to the new version
  gfxlab.rocm.env_switch:
    path: "{{ __rocm_windows_step.link }}"
    version: "{{ __rocm_windows_step.version }}"
    keep: "{{ __rocm_windows_step.keep_versions }}"
    run: "{{ __rocm_windows_step.run }}"
  register: __rocm_windows_switched

- name: Say where the user's files are
  ansible.builtin.debug:
    msg: "{{ __rocm_windows_switched.files }}"
  when: __rocm_windows_switched.files | length > 0

- name: List the older versions that stay
  ansible.builtin.debug:
    msg: "Older versions that were not removed: {{ __rocm_windows_switched.kept | join('; ') }}"
  when: __rocm_windows_switched.kept | length > 0

- name: Validate it in the folder that it has moved to
  when: not __rocm_windows_step.dry_run
  block:
    - name: Look at Windows again
      gfxlab.rocm.rocm_plan:
        windows: true
        refresh: true

    - name: Validate the environment again
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_validate
