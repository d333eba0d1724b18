---
__rocm_repo_step: "{{ __rocm_repo_plan.step }}"
