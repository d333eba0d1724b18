---
all:
  hosts:
    classroom:
      ansible_connection: local
      ansible_python_interpreter: auto_silent
      course_env: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/env"
      course_lesson: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/lesson"
      course_standin_port: 18731
      rocm_gfx_targets: [gfx1100] # the card to plan for
      rocm_mirror_torch: http://127.0.0.1:{{ course_standin_port }}
      rocm_no_proxy: [127.0.0.1]
      rocm_env_type: venv
      rocm_access_groups: never
      rocm_validate_enabled: false # the stand-in computes nothing
