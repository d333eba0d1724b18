---
__rocm_rollback_step: "{{ __rocm_rollback_plan.step }}"
__rocm_rollback_path: "{{ __rocm_rollback_step.windows_path or __rocm_rollback_step.path }}"
__rocm_rollback_envs: "{{ __rocm_rollback_plan.envs }}"
__rocm_rollback_lines: "{{ __rocm_rollback_undone.lines + __rocm_rollback_carried.lines | default([]) }}"
