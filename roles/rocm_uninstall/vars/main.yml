---
__rocm_uninstall_step: "{{ __rocm_uninstall_plan.step }}"
__rocm_uninstall_results:
  parts: ["{{ __rocm_uninstall_user }}", "{{ __rocm_uninstall_system }}"]
  dry_run: "{{ __rocm_uninstall_step.dry_run }}"
