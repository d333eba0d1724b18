---
# Private to the collection: rocm_driver adds its source with this too.
- name: Add a signed source
  become: true
  block:
    - name: Install AMD's signing key
      gfxlab.rocm.apt_signing_key:
        url: "{{ __rocm_repo_source.key.url }}"
        fingerprint: "{{ __rocm_repo_source.key.fingerprint }}"
        path: "{{ __rocm_repo_source.key.path }}"
        refresh: true

    - name: Write AMD's apt source
      ansible.builtin.copy:
        dest: "{{ item.path }}"
        content: "{{ item.content }}"
        owner: root
        group: root
        mode: "0644"
        backup: true
      loop: "{{ __rocm_repo_source.files }}"
      loop_control:
        label: "{{ item.path }}"

    # Not a handler: the next task needs the lists, and flushing would run the caller's handlers too.
    - name: Fetch the package lists
      ansible.builtin.apt:
        update_cache: true
      changed_when: false
      when: not __rocm_repo_source.dry_run
