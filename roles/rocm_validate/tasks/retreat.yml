---
- name: Turn fused attention off for this build, since it has failed validation
  gfxlab.rocm.env_tuning:
    path: "{{ __rocm_validate_step.retreat.path }}"
    subject: "{{ __rocm_validate_step.retreat.subject }}"
    variables: "{{ __rocm_validate_step.retreat.variables }}"
    attention_failure: "{{ rocm_validate_result.attention_failure }}"
    user: "{{ __rocm_validate_step.user or __rocm_validate_step.shared_by or omit }}"
  become: "{{ __rocm_validate_step.become }}"
  when: __rocm_validate_step.retreat.container is none

- name: Write a launcher without fused attention, since it has failed validation
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_container
    tasks_from: install
    rolespec_validate: false
  vars:
    __rocm_container_step: "{{ __rocm_validate_step | combine(__rocm_validate_step.retreat.container) }}" # noqa: var-naming[no-role-prefix] (for that role)
  when: __rocm_validate_step.retreat.container is not none

- name: Look at the machine again, since plays take the variables from the plan
  gfxlab.rocm.rocm_plan:
    refresh: true
  become: "{{ not ansible_facts.rocm.user.is_current }}"

- name: Validate again
  ansible.builtin.import_tasks: probe.yml
  vars:
    __rocm_validate_has_retreated: true
