---
__rocm_wsl_step: "{{ __rocm_wsl_plan.step }}"
