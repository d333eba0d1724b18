---
# So that "./run setup && python train.py" is safe. In a fleet, a host that is skipped is no failure.
- name: Stop, since the command has not done its job on this machine
  ansible.builtin.fail:
    msg: "{{ __rocm_report_undone | first }}"
  vars:
    __rocm_report_undone: "{{ [__rocm_not_done | default(''), __rocm_report_reasons[__rocm_report_outcome] | default('')] | select | list }}"
    __rocm_report_outcome: "{{ rocm_run_result.outcome | default(ansible_facts.rocm_plan.verdict | default('')) }}"
    __rocm_report_reasons:
      busy: This machine is in use, so nothing was done. See above.
      skipped: This machine has no AMD GPU, so nothing was set up. For PyTorch on the CPU, add -e rocm_torch_build=cpu
      reboot: Setup is not finished. Reboot, and run it again.
  when: groups.all | length == 0 and not ansible_check_mode and __rocm_report_undone | length > 0
