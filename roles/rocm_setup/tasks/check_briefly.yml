---
# For a host with one environment and no actions. It has few tasks, since each prints a line for every host.
- name: Validate the environment
  block:
    - name: Run the validation
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_validate
        rolespec_validate: false

    - name: Save the outcome
      gfxlab.rocm.rocm_turn:
        event: finished
      register: rocm_run_result # noqa: var-naming[no-role-prefix]
  rescue:
    - name: Explain the failure
      ansible.builtin.import_tasks: failed.yml
