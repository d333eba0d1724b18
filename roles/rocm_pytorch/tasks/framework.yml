---
- name: Install ROCm's wheels
  gfxlab.rocm.torch_wheels:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: "{{ __rocm_pytorch_step.build.sdk.requirements }}"
    index_url: "{{ __rocm_pytorch_step.build.sdk.index_url }}"
    general_index_url: "{{ __rocm_pytorch_step.general_index_url or omit }}"
    bundle: "{{ __rocm_pytorch_step.bundles.wheels or omit }}"
    checksums: "{{ __rocm_pytorch_step.checksums }}"
    network: "{{ __rocm_pytorch_network }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  async: "{{ __rocm_pytorch_step.build.pending | ternary(__rocm_pytorch_step.async_timeout, 0) }}"
  poll: 1

- name: Install the framework
  gfxlab.rocm.pip_packages:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: "{{ item.requirements }}"
    index_url: "{{ item.index_url or omit }}"
    keep_build: false
    general_index_url: "{{ __rocm_pytorch_step.general_index_url or omit }}"
    checksums: "{{ __rocm_pytorch_step.checksums }}"
    network: "{{ __rocm_pytorch_network }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  async: "{{ __rocm_pytorch_step.build.pending | ternary(__rocm_pytorch_step.async_timeout, 0) }}"
  poll: 1
  loop: "{{ __rocm_pytorch_step.build.installs }}"
  loop_control:
    label: "{{ item.requirements | last }}"

- name: Apply the fixes that its wheels need
  gfxlab.rocm.torch_wheels:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: []
    fixups: "{{ __rocm_pytorch_fixups }}"
    user: "{{ __rocm_pytorch_step.user }}"
  become: "{{ __rocm_pytorch_step.become }}"
