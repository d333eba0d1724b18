---
- name: Look at WSL and Windows
  gfxlab.rocm.rocm_plan:
    windows: true
    refresh: true
  register: __rocm_windows_plan

- name: Show the plan
  ansible.builtin.debug:
    msg: "{{ ansible_facts | gfxlab.rocm.report | gfxlab.rocm.describe('plan') }}"

- name: Stop at a blocker
  ansible.builtin.import_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: stop

- name: Apply the plan
  ansible.builtin.include_tasks: apply.yml
  when: ansible_facts.rocm_plan.verdict == 'ready'
