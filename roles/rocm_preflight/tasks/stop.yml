---
- name: Stop at a blocker
  ansible.builtin.fail:
    msg: >-
      This host is blocked, and nothing was changed:
      {{ ansible_facts.rocm_plan.findings | selectattr('severity', 'eq', 'blocker') | map(attribute='summary') | join(' ') }}
  when: ansible_facts.rocm_plan.verdict == 'blocked'
