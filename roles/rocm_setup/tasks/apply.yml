---
- name: Make the plan for this environment
  gfxlab.rocm.rocm_plan:
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  when: rocm_envs | default({}) | length > 0

- name: Stop if the machine is now blocked
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_preflight
    rolespec_validate: false
  when: ansible_facts.rocm_plan.verdict == 'blocked'

# Not a loop: where hosts have different lists, Ansible runs the includes in the order in which it first meets them.
- name: Use the mirror
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_mirror
    rolespec_validate: false
  when: "'rocm_mirror' in __rocm_setup_roles"

- name: Install the kernel driver
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_driver
    rolespec_validate: false
  when: "'rocm_driver' in __rocm_setup_roles"

- name: Install the system packages
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_runtime
    rolespec_validate: false
  when: "'rocm_runtime' in __rocm_setup_roles"

- name: Give users access to the GPU
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_access
    rolespec_validate: false
  when: "'rocm_access' in __rocm_setup_roles"

- name: Configure WSL
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_wsl
    rolespec_validate: false
  when: "'rocm_wsl' in __rocm_setup_roles"

- name: Set up the container
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_container
    rolespec_validate: false
  when: "'rocm_container' in __rocm_setup_roles"

- name: Build the environment
  ansible.builtin.import_tasks: build.yml

- name: Note what a rollback is to undo
  gfxlab.rocm.env_history:
    path: "{{ ansible_facts.rocm_plan.env.build_path }}"
    state: finished
    user: "{{ ansible_facts.rocm_plan.env.user }}"
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  when: ansible_facts.rocm_plan.keeps != 'nothing'

- name: Validate the environment
  ansible.builtin.import_tasks: validate.yml

- name: Start or stop the applications' services
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_apps
    tasks_from: service
    rolespec_validate: false
  when: "'rocm_apps/service' in __rocm_setup_roles"

- name: Connect Jupyter, VS Code and the shell
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_tools
    rolespec_validate: false
  when: "'rocm_tools' in __rocm_setup_roles"

- name: Note that a later failure is not this environment's
  gfxlab.rocm.rocm_turn:
    event: passed
  register: rocm_run_result # noqa: var-naming[no-role-prefix]

- name: Show the summary
  ansible.builtin.include_role:
    name: gfxlab.rocm.rocm_report
    tasks_from: summary
    rolespec_validate: false
