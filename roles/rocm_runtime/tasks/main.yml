---
- name: Set up the system packages
  tags: [rocm_runtime]
  block:
    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: runtime
      register: __rocm_runtime_plan

    - name: Download the new ROCm before the old one goes
      ansible.builtin.include_tasks: download.yml
      when: __rocm_runtime_step.remove | length > 0 and __rocm_runtime_step.installs and not __rocm_runtime_step.dry_run

    # Before the next, because purging amdgpu-install deletes its apt source.
    - name: Remove the conflicting ROCm
      gfxlab.rocm.system_packages:
        absent: "{{ __rocm_runtime_step.remove }}"
        timeout: "{{ __rocm_runtime_step.timeout }}"
      become: true
      become_user: root
      async: "{{ __rocm_runtime_step.async_timeout }}"
      poll: 1
      when: __rocm_runtime_step.remove | length > 0

    - name: Record what is about to change
      gfxlab.rocm.rocm_record:
        changes: "{{ __rocm_runtime_step.record }}"
        system: true
      become: true
      become_user: root
      changed_when: false
      when: __rocm_runtime_step.record | length > 0

    - name: Add AMD's repository
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_repo
      vars:
        __rocm_repo_caller_updates: true

    - name: Install the system packages
      gfxlab.rocm.system_packages:
        name: "{{ __rocm_runtime_step.packages + __rocm_runtime_step.compiler }}"
        deb: "{{ __rocm_runtime_step.deb or omit }}"
        installer: "{{ __rocm_runtime_step.installer or omit }}"
        bundle: "{{ __rocm_runtime_step.bundles.system or omit }}"
        network: "{{ __rocm_runtime_network }}"
        timeout: "{{ __rocm_runtime_step.timeout }}"
      become: true
      become_user: root
      async: "{{ __rocm_runtime_step.async_timeout }}"
      poll: 1
      when: __rocm_runtime_step.installs

    - name: Record that amdgpu-install has finished
      ansible.builtin.copy:
        dest: "{{ __rocm_runtime_step.receipt.path }}"
        content: "{{ __rocm_runtime_step.receipt.content }}"
        mode: "0644"
      become: true
      become_user: root
      when: __rocm_runtime_step.receipt is not none and not __rocm_runtime_step.dry_run

    - name: Note what this environment asks for, and take back the rest
      gfxlab.rocm.system_wishes:
        env: "{{ __rocm_runtime_step.wishes.env }}"
        wanted: "{{ __rocm_runtime_step.wishes.wanted }}"
        unwanted: "{{ __rocm_runtime_step.wishes.unwanted }}"
      become: true
      become_user: root
      when: __rocm_runtime_step.wishes is not none

    - name: Write the path settings
      gfxlab.rocm.system_file:
        path: "{{ item.path }}"
        content: "{{ item.content }}"
      become: true
      become_user: root
      loop: "{{ __rocm_runtime_step.files }}"
      loop_control:
        label: "{{ item.path }}"

    - name: Update the loader's cache
      ansible.builtin.command: ldconfig
      become: true
      become_user: root
      changed_when: true
      when: __rocm_runtime_step.ldconfig
