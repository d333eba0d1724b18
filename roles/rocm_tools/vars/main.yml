---
__rocm_tools_step: "{{ __rocm_tools_plan.step }}"
