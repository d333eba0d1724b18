---
# First, because a dead source fails every apt task.
- name: Comment out harmful lines
  gfxlab.rocm.disable_lines:
    path: "{{ item.path }}"
    lines: "{{ item.lines }}"
    containing: "{{ item.containing }}"
    shell: "{{ item.shell }}"
    user: "{{ item.user or omit }}"
  become: "{{ item.become }}"
  loop: "{{ __rocm_doctor_step.lines }}"
  loop_control:
    label: "{{ item.path }}"

# With removes, check mode reports the change too.
- name: Set MIOpen's cache aside
  ansible.builtin.command:
    argv: "{{ item.argv }}"
    removes: "{{ item.pattern }}"
    expand_argument_vars: false
  become: "{{ __rocm_doctor_step.become }}"
  loop: "{{ __rocm_doctor_step.moves }}"
  loop_control:
    label: "{{ item.path }}"

- name: Remove and install system packages
  gfxlab.rocm.system_packages:
    absent: "{{ __rocm_doctor_step.remove }}"
    name: "{{ __rocm_doctor_step.install }}"
    network: "{{ __rocm_doctor_network }}"
  become: true
  when: (__rocm_doctor_step.remove + __rocm_doctor_step.install) | length > 0

- name: Install the system's ROCm again
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_runtime
  when: "'rocm_runtime' in __rocm_doctor_step.roles"

- name: Open the GPU to its users
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_access
  when: "'rocm_access' in __rocm_doctor_step.roles"

- name: Install PyTorch again
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_pytorch
  when: "'rocm_pytorch' in __rocm_doctor_step.roles"

- name: Mend the environment's packages
  gfxlab.rocm.torch_wheels:
    python: "{{ __rocm_doctor_step.python }}"
    requirements: "{{ __rocm_doctor_step.requirements }}"
    fixups: "{{ __rocm_doctor_step.fixups }}"
    general_index_url: "{{ __rocm_doctor_step.general_index_url or omit }}"
    network: "{{ __rocm_doctor_network }}"
    user: "{{ __rocm_doctor_step.user }}"
    timeout: "{{ __rocm_doctor_step.timeout }}"
  become: "{{ __rocm_doctor_step.become }}"
  when: (__rocm_doctor_step.requirements + __rocm_doctor_step.fixups) | length > 0

- name: Set the variables on activation
  gfxlab.rocm.env_variables:
    path: "{{ __rocm_doctor_step.path }}"
    variables: "{{ __rocm_doctor_step.variables }}"
    exclusive: false
    user: "{{ __rocm_doctor_step.user }}"
  become: "{{ __rocm_doctor_step.become }}"
  when: __rocm_doctor_step.variables is not none
