---
- name: Validate the environment
  tags: [rocm_validate]
  block:
    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: validate
      register: __rocm_validate_plan

    - name: Validate PyTorch
      ansible.builtin.import_tasks: probe.yml

    - name: Do without fused attention, which has failed
      ansible.builtin.include_tasks: retreat.yml
      when: rocm_validate_result.attention_failure is defined

    - name: Keep the result, also under the environment's path
      ansible.builtin.set_fact:
        rocm_validate_result: "{{ __rocm_validate_own }}"
        rocm_validate_results: "{{ rocm_validate_results | default({}) | combine({__rocm_validate_step.path: __rocm_validate_own}) }}"
      vars:
        __rocm_validate_own: >-
          {{ (rocm_validate_result is skipped) | ternary(__rocm_validate_plan.not_validated, rocm_validate_result)
          | combine({'path': __rocm_validate_step.path}) }}
