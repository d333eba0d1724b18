---
__rocm_report_step: "{{ __rocm_report_plan.step }}"
__rocm_report_data: "{{ ansible_facts | gfxlab.rocm.report(rocm_validate_result | default({})) }}"
