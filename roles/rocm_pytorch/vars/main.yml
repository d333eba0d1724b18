---
__rocm_pytorch_step: "{{ __rocm_pytorch_plan.step }}"
__rocm_pytorch_network: "{{ __rocm_pytorch_step.network | combine({'proxy': rocm_proxy | default(none)}) }}"
# While setup only prepares, the system's ROCm is still the old one. The fixes and validation need the new one.
__rocm_pytorch_fixups: "{{ [] if __rocm_setup_prepares is defined else __rocm_pytorch_step.build.fixups }}"
