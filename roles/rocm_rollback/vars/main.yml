---
__rocm_rollback_step: "{{ __rocm_rollback_plan.step }}"
