---
- name: Add the packages
  tags: [rocm_packages]
  block:
    - name: Look at the owner's home
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: observe
      when: not ansible_facts.rocm.user.is_current | default(false)

    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: packages
      register: __rocm_packages_plan

    - name: Install the build tools
      gfxlab.rocm.system_packages:
        name: "{{ __rocm_packages_step.system_packages }}"
        bundle: "{{ __rocm_packages_step.bundles.system or omit }}"
        network: "{{ __rocm_packages_network }}"
        timeout: "{{ __rocm_packages_step.timeout }}"
      become: true
      become_user: root
      async: "{{ __rocm_packages_step.async_timeout }}"
      poll: 1
      when: __rocm_packages_step.system_packages | length > 0

    - name: Add conda packages
      gfxlab.rocm.conda_env:
        path: "{{ __rocm_packages_step.path }}"
        executable: "{{ __rocm_packages_step.conda.executable }}"
        packages: "{{ __rocm_packages_step.conda.packages }}"
        extra: true
        channels: "{{ __rocm_packages_step.conda.channels }}"
        accept_terms: "{{ __rocm_packages_step.conda.accept_terms }}"
        bundle: "{{ __rocm_packages_step.bundles.extra_conda or omit }}"
        network: "{{ __rocm_packages_network }}"
        user: "{{ __rocm_packages_step.user }}"
        timeout: "{{ __rocm_packages_step.timeout }}"
      become: "{{ __rocm_packages_step.become }}"
      async: "{{ __rocm_packages_step.async_timeout }}"
      poll: 1
      when: __rocm_packages_step.conda is not none

    - name: Add pip packages
      gfxlab.rocm.pip_packages:
        python: "{{ __rocm_packages_step.python }}"
        requirements: "{{ item.requirements }}"
        dependencies: "{{ item.dependencies }}"
        isolated: "{{ item.isolated }}"
        constraints: "{{ __rocm_packages_step.constraints }}"
        index_url: "{{ __rocm_packages_step.index_url or omit }}"
        bundle: "{{ __rocm_packages_step.bundles.packages or omit }}"
        checksums: "{{ __rocm_packages_step.checksums }}"
        network: "{{ __rocm_packages_network }}"
        user: "{{ __rocm_packages_step.user }}"
        timeout: "{{ __rocm_packages_step.timeout }}"
      become: "{{ __rocm_packages_step.become }}"
      async: "{{ __rocm_packages_step.async_timeout }}"
      poll: 1
      loop: "{{ __rocm_packages_step.pip }}"
      loop_control:
        label: "{{ item.dependencies | ternary('asked for', 'pinned') }}"

    - name: Remove what the settings no longer ask for
      gfxlab.rocm.env_surplus:
        python: "{{ __rocm_packages_step.python }}"
        requirements: "{{ __rocm_packages_step.only.requirements }}"
        conda_packages: "{{ __rocm_packages_step.only.conda_packages }}"
        apps: "{{ __rocm_packages_step.only.apps }}"
        conda: "{{ __rocm_packages_step.only.conda or omit }}"
        user: "{{ __rocm_packages_step.user }}"
        timeout: "{{ __rocm_packages_step.timeout }}"
      become: "{{ __rocm_packages_step.become }}"
      when: __rocm_packages_step.only is not none
