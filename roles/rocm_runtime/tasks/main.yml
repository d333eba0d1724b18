---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: runtime
  register: __rocm_runtime_plan

# First, because purging amdgpu-install deletes the apt source that comes next.
- name: Remove the conflicting ROCm
  ansible.builtin.apt:
    name: "{{ __rocm_runtime_step.remove }}"
    state: absent
    purge: true
  become: true
  when: __rocm_runtime_step.remove | length > 0

- name: Add AMD's repository
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_repo

# apt cannot simulate an install from a repository that check mode has not added.
- name: Install the system packages
  ansible.builtin.debug:
    msg: "{{ __rocm_runtime_step.actions }}"
  changed_when: true
  when: __rocm_runtime_step.dry_run and __rocm_runtime_step.actions | length > 0

- name: Install what is missing
  ansible.builtin.include_tasks: install.yml
  when: not __rocm_runtime_step.dry_run and __rocm_runtime_step.actions | length > 0

- name: Set ROCm's paths
  when: __rocm_runtime_step.files | length > 0
  become: true
  block:
    - name: Write the path settings
      ansible.builtin.copy:
        dest: "{{ item.path }}"
        content: "{{ item.content }}"
        owner: root
        group: root
        mode: "0644"
        backup: true
      loop: "{{ __rocm_runtime_step.files }}"
      loop_control:
        label: "{{ item.path }}"
      register: __rocm_runtime_paths

    - name: Update the loader's cache # noqa: no-handler (validation in this play needs it)
      ansible.builtin.command: ldconfig
      changed_when: true
      when: __rocm_runtime_paths is changed
