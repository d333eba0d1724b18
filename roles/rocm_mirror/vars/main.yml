---
__rocm_mirror_step: "{{ __rocm_mirror_plan.step }}"
