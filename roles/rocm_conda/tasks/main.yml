---
- name: Look at the owner's home
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    tasks_from: observe
  when: not ansible_facts.rocm.user.home_readable | default(false)

- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: conda
  register: __rocm_conda_plan

- name: Install conda
  gfxlab.rocm.conda_install:
    prefix: "{{ __rocm_conda_step.installer.prefix }}"
    url: "{{ __rocm_conda_step.installer.url }}"
    sha256: "{{ __rocm_conda_step.installer.sha256 }}"
    user: "{{ __rocm_conda_step.user }}"
    timeout: "{{ __rocm_conda_step.timeout }}"
  become: "{{ __rocm_conda_step.become }}"
  async: "{{ __rocm_conda_step.async }}"
  poll: 5
  when: __rocm_conda_step.installer is not none

- name: Create the conda environment
  gfxlab.rocm.conda_env:
    path: "{{ __rocm_conda_step.path }}"
    executable: "{{ __rocm_conda_step.conda.executable }}"
    packages: "{{ __rocm_conda_step.conda.packages }}"
    channels: "{{ __rocm_conda_step.conda.channels }}"
    accept_terms: "{{ __rocm_conda_step.conda.accept_terms }}"
    user: "{{ __rocm_conda_step.user }}"
    timeout: "{{ __rocm_conda_step.timeout }}"
  become: "{{ __rocm_conda_step.become }}"
  async: "{{ __rocm_conda_step.conda.pending | ternary(__rocm_conda_step.async, 0) }}"
  poll: 5
  when: __rocm_conda_step.conda is not none

- name: Install venv support
  ansible.builtin.apt:
    name: "{{ __rocm_conda_step.apt }}"
    update_cache: true
  become: true
  when: __rocm_conda_step.apt | length > 0 and not __rocm_conda_step.dry_run

- name: Create the venv
  ansible.builtin.command:
    argv: "{{ __rocm_conda_step.venv }}"
    creates: "{{ __rocm_conda_step.path }}/bin/activate"
    expand_argument_vars: false
  become: "{{ __rocm_conda_step.become }}"
  when: __rocm_conda_step.venv is not none
