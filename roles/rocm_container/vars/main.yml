---
__rocm_container_step: "{{ __rocm_container_plan.step }}"
__rocm_container_network: "{{ __rocm_container_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
