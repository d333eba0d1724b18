---
- name: Get WSL ready on Windows hosts
  hosts: "{{ rocm_hosts | default('all') }}"
  gather_facts: false
  tasks:
    - name: Enable WSL, and install a distro with a user
      ansible.builtin.import_role:
        name: gfxlab.rocm.rocm_bootstrap
