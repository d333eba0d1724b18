---
- name: Look for causes
  gfxlab.rocm.rocm_diagnose:
    for_repair: true
  register: __rocm_doctor_before

- name: Show the diagnosis
  ansible.builtin.debug:
    msg: "{{ ansible_facts | gfxlab.rocm.report({}, __rocm_doctor_before) | gfxlab.rocm.describe('diagnosis') }}"
  tags: [rocm_show_plan]

- name: Repair the environment that was found, for the release that it has
  vars:
    __rocm_implied: "{{ __rocm_doctor_step.implied }}" # noqa: var-naming[no-role-prefix] (other roles read it)
  block:
    - name: Mend what is safe to mend
      ansible.builtin.include_tasks: mend.yml
      when: __rocm_doctor_before.diagnosis.repairs | length > 0

    - name: Look again
      gfxlab.rocm.rocm_diagnose:
        repaired: "{{ __rocm_doctor_before }}"
      register: rocm_doctor_result

    - name: Validate PyTorch
      gfxlab.rocm.hip_validate:
        python: "{{ rocm_doctor_result.step.validation.python }}"
        wrapper: "{{ rocm_doctor_result.step.validation.wrapper }}"
        device: "{{ rocm_doctor_result.step.validation.device }}"
        variables: "{{ rocm_doctor_result.step.validation.variables }}"
        timeout: "{{ rocm_doctor_result.step.validation.timeout }}"
        user: "{{ rocm_doctor_result.step.validation.user }}"
      become: "{{ rocm_doctor_result.step.validation.become }}"
      async: "{{ __rocm_doctor_step.async }}"
      poll: 5
      register: rocm_validate_result # noqa: var-naming[no-role-prefix] (the same result as rocm_validate's)
      when: rocm_doctor_result.step.validation.enabled and not __rocm_doctor_step.dry_run
  rescue:
    - name: Explain the failure
      ansible.builtin.include_tasks: failure.yml

- name: Sum up
  when: not __rocm_doctor_step.dry_run
  block:
    - name: Show what is left
      ansible.builtin.debug:
        msg: "{{ __rocm_doctor_report | gfxlab.rocm.describe('aftermath') }}"

    - name: Stop at what only the user can mend
      ansible.builtin.fail:
        msg: "{{ rocm_doctor_result.step.blockers | map(attribute='summary') | join(' ') }} See above."
      when: rocm_doctor_result.step.blockers | length > 0
