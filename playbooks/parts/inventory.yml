---
# Ansible offers hostvars to a play's "hosts" only after a play has run. This one contacts no host.
- name: Read the inventory
  hosts: all:localhost
  gather_facts: false
  strategy: linear
  tasks:
    - name: Refuse a run that would do nothing # noqa: run-once[task]
      gfxlab.rocm.rocm_targets:
        pattern: "{{ __rocm_pattern }}"
        hosts: "{{ query('ansible.builtin.inventory_hostnames', __rocm_pattern) }}"
        needs_host: "{{ __rocm_is_audit is defined and rocm_report_strict | default(false) | bool }}"
      vars:
        __rocm_pattern: "{{ rocm_hosts if rocm_hosts is defined else groups | gfxlab.rocm.default_hosts(ansible_inventory_sources, hostvars) }}"
      run_once: true
      tags: [always]
