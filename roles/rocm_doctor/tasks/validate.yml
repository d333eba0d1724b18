---
- name: Validate each environment
  block:
    # With the variables that the environment really sets. rocm_validate uses the plan's.
    - name: Validate PyTorch
      gfxlab.rocm.hip_validate:
        python: "{{ item.python }}"
        wrapper: "{{ item.wrapper }}"
        device: "{{ item.device }}"
        framework: "{{ item.framework }}"
        deep: "{{ item.deep }}"
        speed: "{{ __rocm_doctor_measures | default(false) }}"
        variables: "{{ item.variables }}"
        expected: "{{ item.expected }}"
        timeout: "{{ item.timeout }}"
        user: "{{ item.user or omit }}"
        shared_by: "{{ item.shared_by or omit }}"
      become: "{{ item.become }}"
      async: "{{ rocm_doctor_result.step.async_timeout }}"
      poll: 1
      loop: "{{ rocm_doctor_result.step.validations }}"
      loop_control:
        label: "{{ item.path }}"
      register: __rocm_doctor_validated
  always:
    - name: Keep the results, of which a failed one comes first
      ansible.builtin.set_fact: # noqa: var-naming[no-role-prefix] (the same result as rocm_validate's)
        rocm_validate_result: "{{ __rocm_doctor_results | select('failed') | first | default(__rocm_doctor_results | first | default({'skipped': true})) }}"
        __rocm_validations: "{{ __rocm_doctor_results }}"
