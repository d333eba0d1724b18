---
__rocm_driver_step: "{{ __rocm_driver_plan.step }}"
__rocm_driver_network: "{{ __rocm_driver_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
