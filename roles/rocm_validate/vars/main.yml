---
__rocm_validate_step: "{{ __rocm_validate_plan.step }}"
