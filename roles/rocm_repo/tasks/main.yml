---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: repo
  register: __rocm_repo_plan

- name: Add the repository
  ansible.builtin.include_tasks: source.yml
  vars:
    __rocm_repo_source: "{{ __rocm_repo_step }}"
  when: __rocm_repo_step.pending
