---
- name: Ask the servers that the plan needs
  gfxlab.rocm.rocm_reach:
  become: "{{ not ansible_facts.rocm.user.is_current }}"
  register: __rocm_preflight_servers

- name: Show the servers that cannot be reached
  ansible.builtin.debug:
    msg: "{{ __rocm_preflight_servers | gfxlab.rocm.describe('findings') | gfxlab.rocm.message }}"
  when: __rocm_preflight_servers.findings | length > 0

- name: Stop the turn if a server cannot be reached
  gfxlab.rocm.rocm_turn:
    event: asked_servers
    details: "{{ __rocm_preflight_servers }}"
  register: rocm_run_result # noqa: var-naming[no-role-prefix]
