---
__rocm_doctor_step: "{{ __rocm_doctor_before.step }}"
__rocm_doctor_network: "{{ __rocm_doctor_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
__rocm_doctor_results: "{{ __rocm_doctor_validated.results | default([]) }}"
__rocm_doctor_report: "{{ ansible_facts | gfxlab.rocm.report(rocm_validate_result | default({}), rocm_doctor_result, {}, __rocm_validations | default([])) }}"
