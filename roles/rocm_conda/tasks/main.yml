---
- name: Set up the environment
  tags: [rocm_conda]
  block:
    - name: Look at the owner's home
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: observe
      when: not ansible_facts.rocm.user.is_current | default(false)

    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: conda
      register: __rocm_conda_plan

    - name: Record what is about to change
      gfxlab.rocm.rocm_record:
        changes: "{{ __rocm_conda_step.record }}"
        user: "{{ __rocm_conda_step.user }}"
      become: "{{ __rocm_conda_step.become }}"
      changed_when: false
      when: __rocm_conda_step.record | length > 0

    - name: Install conda
      gfxlab.rocm.conda_install:
        prefix: "{{ __rocm_conda_step.installer.prefix }}"
        url: "{{ __rocm_conda_step.installer.url }}"
        sha256: "{{ __rocm_conda_step.installer.sha256 }}"
        bundle: "{{ __rocm_conda_step.bundles.installer or omit }}"
        network: "{{ __rocm_conda_network }}"
        user: "{{ __rocm_conda_step.user }}"
        timeout: "{{ __rocm_conda_step.timeout }}"
      become: "{{ __rocm_conda_step.become }}"
      async: "{{ __rocm_conda_step.async_timeout }}"
      poll: 1
      when: __rocm_conda_step.installer is not none

    - name: Create the conda environment
      gfxlab.rocm.conda_env:
        path: "{{ __rocm_conda_step.path }}"
        executable: "{{ __rocm_conda_step.conda.executable }}"
        packages: "{{ __rocm_conda_step.conda.packages }}"
        extra: "{{ __rocm_conda_step.conda.locked }}"
        channels: "{{ __rocm_conda_step.conda.channels }}"
        accept_terms: "{{ __rocm_conda_step.conda.accept_terms }}"
        bundle: "{{ __rocm_conda_step.bundles.conda or omit }}"
        checksums: "{{ __rocm_conda_step.checksums }}"
        network: "{{ __rocm_conda_network }}"
        user: "{{ __rocm_conda_step.user }}"
        timeout: "{{ __rocm_conda_step.timeout }}"
      become: "{{ __rocm_conda_step.become }}"
      async: "{{ __rocm_conda_step.conda.pending | ternary(__rocm_conda_step.async_timeout, 0) }}"
      poll: 1
      when: __rocm_conda_step.conda is not none

    - name: Install venv support
      gfxlab.rocm.system_packages:
        name: "{{ __rocm_conda_step.system_packages }}"
        bundle: "{{ __rocm_conda_step.bundles.system or omit }}"
        network: "{{ __rocm_conda_network }}"
        timeout: "{{ __rocm_conda_step.timeout }}"
      become: true
      become_user: root
      async: "{{ __rocm_conda_step.async_timeout }}"
      poll: 1
      when: __rocm_conda_step.system_packages | length > 0

    - name: Create the venv
      ansible.builtin.command:
        argv: "{{ __rocm_conda_step.venv }}"
        creates: "{{ __rocm_conda_step.path }}/bin/activate"
        expand_argument_vars: false
      become: "{{ __rocm_conda_step.become }}"
      when: __rocm_conda_step.venv | length > 0

    - name: Point the environment's path at the new folder
      gfxlab.rocm.env_switch:
        path: "{{ __rocm_conda_step.link }}"
        version: "{{ __rocm_conda_step.version }}"
        replace: false
        run: "{{ __rocm_conda_step.run }}"
        user: "{{ __rocm_conda_step.user }}"
      become: "{{ __rocm_conda_step.become }}"
      when: __rocm_conda_step.version is not none and not __rocm_conda_step.is_upgrade
