---
# Somebody else's playbook: root throughout, no facts, its own variables, and our roles one by one.
- name: Tune WSL
  hosts: single_roles
  gather_facts: false
  roles:
    - role: gfxlab.rocm.rocm_wsl
      vars:
        rocm_wsl_config: {experimental: {autoMemoryReclaim: gradual}}

- name: Prepare a course
  hosts: reused
  gather_facts: false
  become: true
  vars:
    rocm_course_title: Not one of the collection's settings
    rocm_version: 7.14.1
    rocm_env_type: venv
    rocm_env_path: ~/course
    rocm_validate_enabled: true
  tasks:
    - name: Add only the repository
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_repo

    - name: Install a package of our own choice from it
      ansible.builtin.apt:
        name: amdrocm7.14-gfx1201
      when: not ansible_check_mode

    - name: Use the other roles
      ansible.builtin.include_role:
        name: gfxlab.rocm.{{ item }}
      loop: [rocm_runtime, rocm_conda, rocm_pytorch, rocm_validate, rocm_report]

    - name: Use the environment through the plan
      ansible.builtin.command:
        argv: ["{{ ansible_facts.rocm_plan.env.python }}", -c, "import torch; assert torch.cuda.is_available()"]
      environment: "{{ ansible_facts.rocm_plan.environment }}"
      become: false
      changed_when: false
