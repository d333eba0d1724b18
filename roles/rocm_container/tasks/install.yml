---
- name: Record what is about to change
  gfxlab.rocm.rocm_record:
    changes: "{{ __rocm_container_step.record }}"
    user: "{{ __rocm_container_step.user }}"
  become: "{{ __rocm_container_step.become }}"
  when: __rocm_container_step.record | length > 0

- name: Pull the image
  gfxlab.rocm.container_image:
    engine: "{{ __rocm_container_step.engine }}"
    name: "{{ __rocm_container_step.image }}"
    network: "{{ __rocm_container_network }}"
    user: "{{ __rocm_container_step.user }}"
    timeout: "{{ __rocm_container_step.timeout }}"
  become: "{{ __rocm_container_step.become }}"
  async: "{{ __rocm_container_step.pending | ternary(__rocm_container_step.async_timeout, 0) }}"
  poll: 1

- name: Make the launcher's folder # noqa: risky-file-permissions (an existing folder keeps its mode)
  ansible.builtin.file:
    path: "{{ __rocm_container_step.path }}"
    state: directory
    owner: "{{ __rocm_container_step.user }}"
  become: "{{ __rocm_container_step.become }}"
  when: __rocm_container_step.new_folder

- name: Write the launcher and the compose file
  ansible.builtin.copy:
    dest: "{{ item.path }}"
    content: "{{ item.content }}"
    owner: "{{ __rocm_container_step.user }}"
    mode: "{{ item.mode }}"
    backup: true
  become: "{{ __rocm_container_step.become }}"
  loop: "{{ __rocm_container_step.files }}"
  loop_control:
    label: "{{ item.path }}"
