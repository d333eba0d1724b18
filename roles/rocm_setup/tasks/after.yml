---
- name: Run the tasks, and let a failure hold the machines that wait for this one
  when: __rocm_guard_plan.step is defined
  block:
    - name: Run its tasks
      ansible.builtin.include_tasks: "{{ __rocm_guard_plan.step.tasks_after }}"
  rescue:
    - name: Save the failure
      gfxlab.rocm.rocm_turn:
        event: own_task_failed
        details: "{{ ansible_failed_task.name }}: {{ ansible_failed_result.msg | default('') }}"
      register: rocm_run_result # noqa: var-naming[no-role-prefix]
