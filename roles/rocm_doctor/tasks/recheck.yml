---
- name: Check the machine again
  gfxlab.rocm.rocm_diagnose:
    repaired: "{{ __rocm_doctor_before | default({'step': {'disabled_assignments': []}}) }}"
  register: rocm_doctor_result

- name: Validate, and show the summary
  when: not rocm_doctor_result.step.dry_run
  block:
    - name: Validate
      ansible.builtin.import_tasks: validate.yml

    - name: Show the remaining problems
      ansible.builtin.debug:
        msg: "{{ __rocm_doctor_report | gfxlab.rocm.describe('aftermath') | gfxlab.rocm.message }}"
