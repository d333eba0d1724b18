---
# For scenarios that judge exit statuses and output. Each of lab_steps has a stage, under which both are kept, and
# either run: a playbook with its arguments; or shell: a script for the controller, or for root on a host.
- name: Take the scenario's steps
  hosts: localhost
  gather_facts: false
  environment:
    ANSIBLE_STDOUT_CALLBACK: gfxlab.rocm.concise
    ANSIBLE_INVENTORY: "{{ playbook_dir }}/../inventory"
    ANSIBLE_FORKS: "10"
  tasks:
    - name: Take a step
      ansible.builtin.include_tasks: tasks/step.yml
      loop: "{{ lab_steps }}"
      loop_control:
        label: "{{ item.stage }}"
