---
- name: Install the system packages
  ansible.builtin.apt:
    name: "{{ __rocm_runtime_step.packages }}"
    update_cache: "{{ __rocm_runtime_step.update_lists }}"
    lock_timeout: "{{ __rocm_runtime_lock_timeout }}"
  become: true
  async: "{{ __rocm_runtime_step.async }}"
  poll: 5
  when: __rocm_runtime_step.packages | length > 0

# The bridge comes after ROCm, or it would make a folder of /opt/rocm, where ROCm wants its link.
- name: Install a package that is in no repository
  when: __rocm_runtime_step.deb is not none
  become: true
  block:
    - name: Make a folder for downloads
      ansible.builtin.file:
        path: "{{ __rocm_runtime_step.deb.path | dirname }}"
        state: directory
        mode: "0755"

    - name: Download {{ __rocm_runtime_step.deb.name | default('the package') }}
      ansible.builtin.get_url:
        url: "{{ __rocm_runtime_step.deb.url }}"
        dest: "{{ __rocm_runtime_step.deb.path }}"
        checksum: "{{ __rocm_runtime_step.deb.checksum }}"
        mode: "0644"
        timeout: 60

    - name: Fetch the lists for its dependencies
      ansible.builtin.apt:
        update_cache: true
      changed_when: false
      when: __rocm_runtime_step.update_lists

    # amdgpu-install's apt sources must win over hand-written ones, which dpkg keeps as *.dpkg-old.
    - name: Install {{ __rocm_runtime_step.deb.name | default('the package') }}
      ansible.builtin.apt:
        deb: "{{ __rocm_runtime_step.deb.path }}"
        allow_downgrade: true
        dpkg_options: force-confnew,force-confmiss
        lock_timeout: "{{ __rocm_runtime_lock_timeout }}"
      register: __rocm_runtime_deb

    - name: Register its libraries with the loader # noqa: no-handler (validation in this play needs them)
      ansible.builtin.command: ldconfig
      changed_when: true
      when: __rocm_runtime_deb is changed and __rocm_runtime_step.installer is none

- name: Install ROCm with amdgpu-install
  ansible.builtin.command:
    argv: "{{ __rocm_runtime_step.installer }}"
  environment:
    DEBIAN_FRONTEND: noninteractive
    LC_ALL: C
  become: true
  async: "{{ __rocm_runtime_step.async }}"
  poll: 5
  register: __rocm_runtime_installer
  changed_when: "'Setting up ' in __rocm_runtime_installer.stdout | default('')"
  when: __rocm_runtime_step.installer is not none

- name: Note that amdgpu-install has finished
  when: __rocm_runtime_step.installer is not none
  become: true
  block:
    - name: Make a folder for the note
      ansible.builtin.file:
        path: "{{ __rocm_runtime_step.receipt.path | dirname }}"
        state: directory
        mode: "0755"

    - name: Write down the installer's command
      ansible.builtin.copy:
        dest: "{{ __rocm_runtime_step.receipt.path }}"
        content: "{{ __rocm_runtime_step.receipt.content }}"
        mode: "0644"
