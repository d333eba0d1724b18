---
__rocm_runtime_step: "{{ __rocm_runtime_plan.step }}"
# A fresh Ubuntu runs its own updates in the background.
__rocm_runtime_lock_timeout: 600
