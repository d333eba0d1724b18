---
# With the variables that the environment really sets. rocm_validate uses the plan's.
- name: Validate PyTorch
  gfxlab.rocm.hip_validate:
    python: "{{ rocm_doctor_result.step.validation.python }}"
    wrapper: "{{ rocm_doctor_result.step.validation.wrapper }}"
    device: "{{ rocm_doctor_result.step.validation.device }}"
    framework: "{{ rocm_doctor_result.step.validation.framework }}"
    deep: "{{ rocm_doctor_result.step.validation.deep }}"
    variables: "{{ rocm_doctor_result.step.validation.variables }}"
    expected: "{{ rocm_doctor_result.step.validation.expected }}"
    timeout: "{{ rocm_doctor_result.step.validation.timeout }}"
    user: "{{ rocm_doctor_result.step.validation.user }}"
  become: "{{ rocm_doctor_result.step.validation.become }}"
  async: "{{ rocm_doctor_result.step.async }}"
  poll: 1
  register: rocm_validate_result # noqa: var-naming[no-role-prefix] (the same result as rocm_validate's)
  when: rocm_doctor_result.step.validation.enabled
