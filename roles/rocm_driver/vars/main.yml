---
__rocm_driver_step: "{{ __rocm_driver_plan.step }}"
