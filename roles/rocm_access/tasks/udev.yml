---
- name: Change the udev rule
  become: true
  block:
    - name: Write the udev rule
      ansible.builtin.copy:
        dest: "{{ __rocm_access_step.rule.path }}"
        content: "{{ __rocm_access_step.rule.content }}"
        owner: root
        group: root
        mode: "0644"
        backup: true
      when: __rocm_access_step.rule is not none

    - name: Note which environment asks for it
      gfxlab.rocm.system_file:
        path: "{{ __rocm_access_step.wish.path }}"
        content: "{{ __rocm_access_step.wish.content }}"
      when: __rocm_access_step.wish is not none

    - name: Apply the udev rule
      ansible.builtin.command: udevadm {{ item }}
      loop:
        - control --reload-rules
        - trigger --subsystem-match=kfd --subsystem-match=drm
        - settle
      changed_when: true
      when: __rocm_access_step.rule is not none

    - name: Take back what is no longer asked for
      gfxlab.rocm.rocm_uninstall:
        system: true
        files: "{{ __rocm_access_step.unwanted }}"
      when: __rocm_access_step.unwanted | length > 0
