---
- name: Stop the services that are no longer asked for
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_apps
    tasks_from: service
    rolespec_validate: false
  vars:
    __rocm_apps_only_stops: true # noqa: var-naming[no-role-prefix] (for that role)
  when: "'rocm_apps/service' in __rocm_setup_roles and ansible_facts.rocm_plan.stops_services | length > 0"

- name: Keep what is about to be replaced, for a rollback
  gfxlab.rocm.env_history:
    path: "{{ ansible_facts.rocm_plan.env.build_path }}"
    state: begun
    run: "{{ __rocm_guard_plan.step.run }}"
    with_build: "{{ ansible_facts.rocm_plan.keeps == 'build' }}"
    user: "{{ ansible_facts.rocm_plan.env.user }}"
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  when: ansible_facts.rocm_plan.keeps != 'nothing'

- name: Create the environment
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_conda
    rolespec_validate: false
  when: "'rocm_conda' in __rocm_setup_roles"

- name: Install PyTorch
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_pytorch
    rolespec_validate: false
  when: "'rocm_pytorch' in __rocm_setup_roles"

- name: Install the applications
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_apps
    rolespec_validate: false
  when: "'rocm_apps' in __rocm_setup_roles"

- name: Install the extra packages
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_packages
    rolespec_validate: false
  when: "'rocm_packages' in __rocm_setup_roles"
