---
__rocm_guard_step: "{{ __rocm_guard_plan.step }}"
__rocm_guard_become: "{{ rocm_guard_as_root | bool or __rocm_guard_has_root | default(false) | bool }}"
