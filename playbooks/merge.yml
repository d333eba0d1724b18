---
- name: Merge the audits of several runs or controllers into one page
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write the page, the sheet and the metrics
      gfxlab.rocm.rocm_fleet:
        merge: true
      register: __rocm_merged

    - name: Show the table
      ansible.builtin.debug:
        msg: "{{ __rocm_merged.table | gfxlab.rocm.message }}"
