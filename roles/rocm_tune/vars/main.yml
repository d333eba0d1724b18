---
__rocm_tune_step: "{{ __rocm_tune_plan.step }}"
