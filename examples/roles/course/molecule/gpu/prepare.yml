---
- name: Start the stand-in for AMD's index
  hosts: classroom
  gather_facts: false
  tasks:
    - name: Ask which wheels the card would get
      gfxlab.rocm.rocm_plan:

    - name: Serve stand-ins of them, for ten minutes at most
      ansible.builtin.command:
        argv: "{{ ['python3', playbook_dir ~ '/files/standin.py', course_standin_port] + ansible_facts.rocm_plan.torch.requirements }}"
      async: 600
      poll: 0
      changed_when: true

    - name: Wait until it listens
      ansible.builtin.wait_for:
        port: "{{ course_standin_port }}"
        timeout: 60
