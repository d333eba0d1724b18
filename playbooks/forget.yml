---
- name: Forget settings that gfxlab has saved
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Forget the settings
      gfxlab.rocm.rocm_remember:
        state: forgotten
        names: "{{ __rocm_forget | default([]) }}"
      register: __rocm_forgotten

    - name: Show what was forgotten
      ansible.builtin.debug:
        msg: "{{ __rocm_forgotten.lines | gfxlab.rocm.message }}"
