---
__rocm_container_step: "{{ __rocm_container_plan.step }}"
