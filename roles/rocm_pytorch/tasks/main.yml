---
- name: Set up PyTorch
  tags: [rocm_pytorch]
  block:
    - name: Look at the owner's home
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: observe
      when: not ansible_facts.rocm.user.is_current | default(false)

    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: pytorch
      register: __rocm_pytorch_plan

    - name: Create the new version beside the current one
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_conda
      when: __rocm_pytorch_step.is_upgrade

    - name: Record what is about to change
      gfxlab.rocm.rocm_record:
        changes: "{{ __rocm_pytorch_step.record }}"
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.record | length > 0

    - name: Remove pip's PyTorch
      gfxlab.rocm.torch_wheels:
        python: "{{ __rocm_pytorch_step.python }}"
        requirements: "{{ __rocm_pytorch_step.build.pip_absent }}"
        state: absent
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.build.pip_absent | length > 0

    - name: Install CPU PyTorch
      gfxlab.rocm.conda_env:
        path: "{{ __rocm_pytorch_step.path }}"
        executable: "{{ __rocm_pytorch_step.conda }}"
        packages: "{{ __rocm_pytorch_step.build.conda_present }}"
        channels: "{{ __rocm_pytorch_step.channels }}"
        bundle: "{{ __rocm_pytorch_step.bundles.cpu or omit }}"
        network: "{{ __rocm_pytorch_network }}"
        user: "{{ __rocm_pytorch_step.user }}"
        timeout: "{{ __rocm_pytorch_step.timeout }}"
      become: "{{ __rocm_pytorch_step.become }}"
      async: "{{ __rocm_pytorch_step.build.pending | ternary(__rocm_pytorch_step.async_timeout, 0) }}"
      poll: 1
      when: __rocm_pytorch_step.build.conda_present | length > 0

    - name: Remove conda's PyTorch
      gfxlab.rocm.conda_env:
        path: "{{ __rocm_pytorch_step.path }}"
        executable: "{{ __rocm_pytorch_step.conda }}"
        absent: "{{ __rocm_pytorch_step.build.conda_absent }}"
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.build.conda_absent | length > 0

    - name: Install the ROCm wheels
      gfxlab.rocm.torch_wheels:
        python: "{{ __rocm_pytorch_step.python }}"
        requirements: "{{ __rocm_pytorch_step.build.wheels.requirements }}"
        index_url: "{{ __rocm_pytorch_step.build.wheels.index_url or omit }}"
        nightly_tag: "{{ __rocm_pytorch_step.build.wheels.nightly_tag or omit }}"
        fixups: "{{ __rocm_pytorch_fixups }}"
        compile: "{{ __rocm_pytorch_step.compile }}"
        general_index_url: "{{ __rocm_pytorch_step.general_index_url or omit }}"
        bundle: "{{ __rocm_pytorch_step.bundles.wheels or omit }}"
        checksums: "{{ __rocm_pytorch_step.checksums }}"
        network: "{{ __rocm_pytorch_network }}"
        user: "{{ __rocm_pytorch_step.user }}"
        timeout: "{{ __rocm_pytorch_step.timeout }}"
      become: "{{ __rocm_pytorch_step.become }}"
      async: "{{ __rocm_pytorch_step.build.pending | ternary(__rocm_pytorch_step.async_timeout, 0) }}"
      poll: 1
      when: __rocm_pytorch_step.build.wheels is not none

    - name: Install what sound files need
      ansible.builtin.include_tasks: audio.yml
      when: (__rocm_pytorch_step.audio.conda + __rocm_pytorch_step.audio.pip) | length > 0

    - name: Install another framework
      ansible.builtin.include_tasks: framework.yml
      when: __rocm_pytorch_step.build.sdk is not none

    - name: Remove the variables that the GPU no longer needs
      gfxlab.rocm.env_variables:
        path: "{{ __rocm_pytorch_step.path }}"
        variables: "{{ __rocm_pytorch_step.dropped }}"
        state: absent
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.dropped | length > 0

    - name: Set the environment's variables
      gfxlab.rocm.env_variables:
        path: "{{ __rocm_pytorch_step.path }}"
        variables: "{{ __rocm_pytorch_step.variables }}"
        exclusive: "{{ not __rocm_pytorch_step.adds_variables }}"
        miopen_cache: "{{ __rocm_pytorch_step.miopen_cache }}"
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.build.variables is not none

    - name: Add the pin guard and rocm-check
      gfxlab.rocm.env_kit:
        path: "{{ __rocm_pytorch_step.path }}"
        guard: "{{ __rocm_pytorch_step.guard }}"
        constraints: "{{ __rocm_pytorch_step.build.constraints }}"
        device: "{{ __rocm_pytorch_step.device }}"
        framework: "{{ __rocm_pytorch_step.framework }}"
        expected: "{{ __rocm_pytorch_step.expected }}"
        user: "{{ __rocm_pytorch_step.user }}"
      become: "{{ __rocm_pytorch_step.become }}"
      when: __rocm_pytorch_step.build.variables is not none

    - name: Give the new version all that the current one has
      ansible.builtin.include_tasks: fill.yml
      when: __rocm_pytorch_step.is_upgrade and __rocm_pytorch_step.may_switch

    - name: Finish the upgrade
      ansible.builtin.include_tasks: switch.yml
      when: __rocm_pytorch_step.is_upgrade and __rocm_pytorch_step.may_switch and __rocm_setup_prepares is not defined
