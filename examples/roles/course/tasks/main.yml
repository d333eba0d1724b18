---
- name: Provide PyTorch, and validate it
  ansible.builtin.include_role:
    name: gfxlab.rocm.{{ course_step }}
  loop: [rocm_preflight, rocm_runtime, rocm_access, rocm_conda, rocm_pytorch, rocm_validate]
  loop_control:
    loop_var: course_step
  vars:
    rocm_env_path: "{{ course_env }}" # noqa: var-naming[no-role-prefix] (a setting of gfxlab.rocm)

- name: Stop unless it has passed
  ansible.builtin.assert:
    that: rocm_validate_result.status == 'passed'
    fail_msg: "{{ rocm_validate_result.msg }}"
  when: rocm_validate_enabled | default(true) | bool and not ansible_check_mode

- name: Install the lesson
  ansible.builtin.template:
    src: lesson.j2
    dest: "{{ course_lesson }}"
    mode: "0755"
