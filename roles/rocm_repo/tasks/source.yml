---
# Private to the collection: rocm_driver adds its source with this too.
- name: Add a signed source
  become: true
  block:
    - name: Record what is about to change
      gfxlab.rocm.rocm_record:
        changes: "{{ __rocm_repo_source.record }}"
        system: true
      changed_when: false

    - name: Install AMD's signing key
      gfxlab.rocm.apt_signing_key:
        url: "{{ __rocm_repo_source.key.url }}"
        fingerprint: "{{ __rocm_repo_source.key.fingerprint }}"
        path: "{{ __rocm_repo_source.key.path }}"
        refresh: true
        network: "{{ __rocm_repo_network }}"

    - name: Write AMD's apt source
      gfxlab.rocm.system_file:
        path: "{{ item.path }}"
        content: "{{ item.content }}"
      loop: "{{ __rocm_repo_source.files }}"
      loop_control:
        label: "{{ item.path }}"
