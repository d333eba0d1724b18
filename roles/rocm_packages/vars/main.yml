---
__rocm_packages_step: "{{ __rocm_packages_plan.step }}"
__rocm_packages_network: "{{ __rocm_packages_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
