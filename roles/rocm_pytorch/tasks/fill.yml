---
- name: Install the applications in the new version
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_apps
  when: ansible_facts.rocm_plan.apps | length > 0

- name: Install the extra packages in the new version
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_packages

- name: Bring the user's own packages along
  gfxlab.rocm.env_carry:
    path: "{{ __rocm_pytorch_step.link }}"
    version: "{{ __rocm_pytorch_step.version }}"
    conda: "{{ __rocm_pytorch_step.conda or omit }}"
    channels: "{{ __rocm_pytorch_step.channels }}"
    index_url: "{{ __rocm_pytorch_step.general_index_url or omit }}"
    network: "{{ __rocm_pytorch_network }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  register: __rocm_pytorch_carried

- name: Say which of them come along
  ansible.builtin.debug:
    msg: "{{ __rocm_pytorch_carried.lines | gfxlab.rocm.message }}"
  when: __rocm_pytorch_carried.lines | length > 0
