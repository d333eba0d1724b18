---
__rocm_runtime_step: "{{ __rocm_runtime_plan.step }}"
__rocm_runtime_network: "{{ __rocm_runtime_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
