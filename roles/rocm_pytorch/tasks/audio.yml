---
- name: Install FFmpeg
  gfxlab.rocm.conda_env:
    path: "{{ __rocm_pytorch_step.path }}"
    executable: "{{ __rocm_pytorch_step.conda }}"
    packages: "{{ __rocm_pytorch_step.audio.conda }}"
    extra: true
    channels: "{{ __rocm_pytorch_step.channels }}"
    network: "{{ __rocm_pytorch_network }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  async: "{{ __rocm_pytorch_step.async_timeout }}"
  poll: 1
  when: __rocm_pytorch_step.audio.conda | length > 0

# A host that reaches only the index of torch still gets PyTorch. Validation then says that sound files do not work.
- name: Install the package that reads sound files
  gfxlab.rocm.pip_packages:
    python: "{{ __rocm_pytorch_step.python }}"
    requirements: "{{ __rocm_pytorch_step.audio.pip }}"
    constraints: "{{ __rocm_pytorch_step.build.constraints }}"
    index_url: "{{ __rocm_pytorch_step.general_index_url or omit }}"
    bundle: "{{ __rocm_pytorch_step.bundles.audio or omit }}"
    network: "{{ __rocm_pytorch_network }}"
    user: "{{ __rocm_pytorch_step.user }}"
    timeout: "{{ __rocm_pytorch_step.timeout }}"
  become: "{{ __rocm_pytorch_step.become }}"
  register: __rocm_pytorch_reader
  failed_when: false
  when: __rocm_pytorch_step.audio.pip | length > 0

- name: Say that it is missing
  ansible.builtin.debug:
    msg: "torchaudio cannot load or save files. {{ __rocm_pytorch_reader.msg }}"
  when: __rocm_pytorch_reader.msg is defined
