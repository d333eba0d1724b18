---
__rocm_conda_step: "{{ __rocm_conda_plan.step }}"
