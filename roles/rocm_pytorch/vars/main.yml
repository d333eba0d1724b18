---
__rocm_pytorch_step: "{{ __rocm_pytorch_plan.step }}"
