---
- name: Validate the environment
  tags: [rocm_validate]
  block:
    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: validate
      register: __rocm_validate_plan

    # In check mode, only an environment that is already complete can be judged.
    - name: Validate PyTorch
      gfxlab.rocm.hip_validate:
        python: "{{ __rocm_validate_step.python }}"
        wrapper: "{{ __rocm_validate_step.wrapper }}"
        device: "{{ __rocm_validate_step.device }}"
        framework: "{{ __rocm_validate_step.framework }}"
        deep: "{{ __rocm_validate_step.deep }}"
        only_added: "{{ __rocm_validate_step.only_added }}"
        variables: "{{ __rocm_validate_step.variables }}"
        expected: "{{ __rocm_validate_step.expected }}"
        timeout: "{{ __rocm_validate_step.timeout }}"
        user: "{{ __rocm_validate_step.user or omit }}"
        shared_by: "{{ __rocm_validate_step.shared_by or omit }}"
      become: "{{ __rocm_validate_step.become }}"
      async: "{{ __rocm_validate_step.async_timeout }}"
      poll: 1
      register: rocm_validate_result
      when:
        - __rocm_validate_step.enabled
        - __rocm_validate_step.complete or not __rocm_validate_step.dry_run

    - name: Say why nothing was validated
      ansible.builtin.set_fact:
        rocm_validate_result: "{{ __rocm_validate_plan.not_validated }}"
      when: rocm_validate_result is skipped
