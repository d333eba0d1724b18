---
- name: Save the report
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_report

- name: Stop at a blocker
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: stop
  when: rocm_run_result.outcome is not defined and ansible_facts.rocm_plan.verdict == 'blocked'

- name: Stop
  ansible.builtin.fail:
    msg: "{{ __rocm_setup_causes | map(attribute='summary') | first | default('A step failed.') }} See above."
  when: rocm_run_result.outcome | default('') in ['failed', 'held']
