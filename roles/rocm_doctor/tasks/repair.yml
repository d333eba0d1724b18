---
- name: Look for causes
  gfxlab.rocm.rocm_diagnose:
    for_repair: true
  register: __rocm_doctor_before

- name: Show the diagnosis
  ansible.builtin.debug:
    msg: "{{ ansible_facts | gfxlab.rocm.report({}, __rocm_doctor_before) | gfxlab.rocm.describe('diagnosis') }}"
  tags: [rocm_show_plan]

- name: Repair the environment that was found, for the release that it has
  vars:
    __rocm_implied: "{{ __rocm_doctor_step.implied }}" # noqa: var-naming[no-role-prefix] (other roles read it)
  block:
    - name: Keep other runs off, and stay off a busy host
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
      vars:
        __rocm_guard_has_root: "{{ __rocm_doctor_before.diagnosis.needs_root }}"

    - name: Mend what is safe to mend
      ansible.builtin.include_tasks: mend.yml
      when: rocm_run_result.outcome == 'claimed' and __rocm_doctor_before.diagnosis.repairs | length > 0

    - name: See what is left
      ansible.builtin.include_tasks: recheck.yml
      when: rocm_run_result.outcome == 'claimed'
  rescue:
    - name: Explain the failure
      ansible.builtin.include_tasks: failure.yml
  always:
    - name: Let other runs in
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_guard
        tasks_from: release

- name: Stop at what only the user can mend
  ansible.builtin.fail:
    msg: "{{ rocm_doctor_result.step.blockers | map(attribute='summary') | join(' ') }} See above."
  when:
    - rocm_run_result.outcome == 'claimed' and not __rocm_doctor_step.dry_run
    - rocm_doctor_result.step.blockers | length > 0
