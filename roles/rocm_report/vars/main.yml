---
__rocm_report_data: "{{ ansible_facts | gfxlab.rocm.report(rocm_validate_result | default({})) }}"
