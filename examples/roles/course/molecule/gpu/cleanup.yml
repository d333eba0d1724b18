---
- name: Stop the stand-in
  hosts: classroom
  gather_facts: false
  tasks:
    - name: Tell it to end
      ansible.builtin.uri:
        url: "{{ rocm_mirror_torch }}/stop"
        use_proxy: false
        status_code: [200, -1] # or it has ended already
