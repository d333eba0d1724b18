---
__rocm_pytorch_step: "{{ __rocm_pytorch_plan.step }}"
__rocm_pytorch_network: "{{ __rocm_pytorch_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
