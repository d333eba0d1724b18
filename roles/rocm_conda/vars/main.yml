---
__rocm_conda_step: "{{ __rocm_conda_plan.step }}"
__rocm_conda_network: "{{ __rocm_conda_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
