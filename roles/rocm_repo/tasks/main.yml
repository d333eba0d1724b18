---
- name: Read the plan
  gfxlab.rocm.rocm_plan:
    role: repo
  register: __rocm_repo_plan

- name: Add the repository
  when: __rocm_repo_step.pending
  become: true
  block:
    - name: Install AMD's signing key
      gfxlab.rocm.apt_signing_key:
        url: "{{ __rocm_repo_step.key.url }}"
        fingerprint: "{{ __rocm_repo_step.key.fingerprint }}"
        path: "{{ __rocm_repo_step.key.path }}"
        refresh: true

    - name: Write AMD's apt source
      ansible.builtin.copy:
        dest: "{{ item.path }}"
        content: "{{ item.content }}"
        owner: root
        group: root
        mode: "0644"
        backup: true
      loop: "{{ __rocm_repo_step.files }}"
      loop_control:
        label: "{{ item.path }}"

    # Not a handler: the next task needs the lists, and flushing would run the caller's handlers too.
    - name: Fetch the package lists
      ansible.builtin.apt:
        update_cache: true
      changed_when: false
      when: not __rocm_repo_step.dry_run
