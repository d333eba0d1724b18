---
# In check mode, only an environment that is already complete can be judged.
- name: Validate PyTorch
  gfxlab.rocm.hip_validate:
    python: "{{ __rocm_validate_step.python }}"
    wrapper: "{{ __rocm_validate_step.wrapper }}"
    device: "{{ __rocm_validate_step.device }}"
    framework: "{{ __rocm_validate_step.framework }}"
    deep: "{{ __rocm_validate_step.deep }}"
    only_added: "{{ __rocm_validate_step.only_added }}"
    may_retreat: "{{ __rocm_validate_step.retreat is not none and __rocm_validate_has_retreated is not defined }}"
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
