---
- name: Find the file
  gfxlab.rocm.rocm_plan:
    role: guard
  register: __rocm_guard_plan # noqa: var-naming[no-role-prefix] (it is that role's step)

- name: Run its tasks
  ansible.builtin.include_tasks: "{{ __rocm_guard_plan.step.tasks_before }}"

- name: Look at the machine again
  gfxlab.rocm.rocm_plan:
    refresh: true
  become: "{{ not ansible_facts.rocm.user.is_current }}"
