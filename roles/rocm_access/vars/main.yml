---
__rocm_access_step: "{{ __rocm_access_plan.step }}"
