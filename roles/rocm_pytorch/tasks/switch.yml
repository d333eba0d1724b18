---
- name: Validate the new version
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_validate

- name: Switch to the new version
  gfxlab.rocm.env_switch:
    path: "{{ __rocm_pytorch_step.link }}"
    version: "{{ __rocm_pytorch_step.version }}"
    keep: "{{ __rocm_pytorch_step.keep_versions }}"
    run: "{{ __rocm_pytorch_step.run }}"
    user: "{{ __rocm_pytorch_step.user }}"
  become: "{{ __rocm_pytorch_step.become }}"
  register: __rocm_pytorch_switched

- name: Say where the user's files are
  ansible.builtin.debug:
    msg: "{{ __rocm_pytorch_switched.files }}"
  when: __rocm_pytorch_switched.files | length > 0

- name: List the older versions that stay
  ansible.builtin.debug:
    msg: "Older versions that were not removed: {{ __rocm_pytorch_switched.kept | join('; ') }}"
  when: __rocm_pytorch_switched.kept | length > 0
