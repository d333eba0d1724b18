---
__rocm_uninstall_step: "{{ __rocm_uninstall_plan.step }}"
__rocm_uninstall_has_root: "{{ __rocm_uninstall_step.become or __rocm_uninstall_step.system or __rocm_uninstall_step.everyone }}"
__rocm_uninstall_results:
  parts:
    - "{{ __rocm_uninstall_user }}"
    - "{{ __rocm_uninstall_everyone }}"
    - undone: "{{ __rocm_uninstall_step.taken_back }}"
    - "{{ __rocm_uninstall_system }}"
  found: "{{ __rocm_uninstall_found }}"
  folders: "{{ __rocm_uninstall_step.folders }}"
  user: "{{ __rocm_uninstall_step.user }}"
  dry_run: "{{ __rocm_uninstall_step.dry_run }}"
