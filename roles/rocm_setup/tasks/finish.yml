---
- name: Save the report
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_report
    rolespec_validate: false

- name: List how it ended on each host # noqa: run-once[task]
  gfxlab.rocm.rocm_rollout:
    endings: true
  run_once: true
  register: __rocm_setup_endings
  when: ansible_play_hosts_all | length > 1

- name: Show that list # noqa: run-once[task]
  ansible.builtin.debug:
    msg: "{{ __rocm_setup_endings.table | gfxlab.rocm.message }}"
  run_once: true
  when: ansible_play_hosts_all | length > 1

- name: Stop at a blocker
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: stop
  when: rocm_run_result.outcome is not defined and ansible_facts.rocm_plan.verdict == 'blocked'

- name: Stop
  ansible.builtin.fail:
    msg: "{{ __rocm_setup_causes | map(attribute='summary') | first | default('A step failed.') }} See above."
  when: rocm_run_result.outcome | default('') in ['failed', 'held']

- name: Fail if the job was not done
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: not_done
