---
- name: Look at the owner's home
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: observe
  when: not ansible_facts.rocm.user.home_readable | default(false)

- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: pytorch
  register: __rocm_pytorch_plan

- name: Remove pip's PyTorch
  gfxlab.rocm.torch_wheels:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: "{{ __rocm_pytorch_step.pip_absent }}"
    state: absent
    user: "{{ __rocm_pytorch_step.user }}"
  become: "{{ __rocm_pytorch_step.become }}"
  when: __rocm_pytorch_step.pip_absent | length > 0

- name: Install CPU PyTorch
  gfxlab.rocm.conda_env:
    path: "{{ __rocm_pytorch_step.path }}"
    executable: "{{ __rocm_pytorch_step.conda }}"
    packages: "{{ __rocm_pytorch_step.conda_present }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  async: "{{ __rocm_pytorch_step.pending | ternary(__rocm_pytorch_step.async, 0) }}"
  poll: 5
  when: __rocm_pytorch_step.conda_present | length > 0

- name: Remove conda's PyTorch
  gfxlab.rocm.conda_env:
    path: "{{ __rocm_pytorch_step.path }}"
    executable: "{{ __rocm_pytorch_step.conda }}"
    absent: "{{ __rocm_pytorch_step.conda_absent }}"
    user: "{{ __rocm_pytorch_step.user }}"
  become: "{{ __rocm_pytorch_step.become }}"
  when: __rocm_pytorch_step.conda_absent | length > 0

- name: Install the ROCm wheels
  gfxlab.rocm.torch_wheels:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: "{{ __rocm_pytorch_step.wheels.requirements }}"
    index_url: "{{ __rocm_pytorch_step.wheels.index_url or omit }}"
    nightly_tag: "{{ __rocm_pytorch_step.wheels.nightly_tag or omit }}"
    fixups: "{{ __rocm_pytorch_step.wheels.fixups }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  async: "{{ __rocm_pytorch_step.pending | ternary(__rocm_pytorch_step.async, 0) }}"
  poll: 5
  when: __rocm_pytorch_step.wheels is not none

- name: Set the variables on activation
  gfxlab.rocm.env_variables:
    path: "{{ __rocm_pytorch_step.path }}"
    variables: "{{ __rocm_pytorch_step.variables }}"
    user: "{{ __rocm_pytorch_step.user }}"
  become: "{{ __rocm_pytorch_step.become }}"
  when: __rocm_pytorch_step.variables is not none
