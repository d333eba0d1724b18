---
- name: Set up the applications
  tags: [rocm_apps]
  block:
    - name: Look at the owner's home
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_preflight
        tasks_from: observe
      when: not ansible_facts.rocm.user.is_current | default(false)

    - name: Read the plan
      gfxlab.rocm.rocm_plan:
        role: apps
      register: __rocm_apps_plan

    - name: Install the applications' system packages
      gfxlab.rocm.system_packages:
        name: "{{ __rocm_apps_step.system_packages }}"
        bundle: "{{ __rocm_apps_step.bundles.system or omit }}"
        network: "{{ __rocm_apps_network }}"
        timeout: "{{ __rocm_apps_step.timeout }}"
      become: true
      become_user: root
      async: "{{ __rocm_apps_step.async_timeout }}"
      poll: 1
      when: __rocm_apps_step.system_packages | length > 0

    - name: Install the applications and their start commands
      gfxlab.rocm.env_app:
        python: "{{ __rocm_apps_step.python }}"
        name: "{{ item.name }}"
        url: "{{ item.url }}"
        sha256: "{{ item.sha256 }}"
        overlays: "{{ item.overlays }}"
        sha256_list: "{{ item.sha256_list }}"
        left_out: "{{ item.left_out }}"
        models: "{{ item.models }}"
        for_owner: "{{ item.for_owner }}"
        general_index_url: "{{ item.general_index_url or omit }}"
        commands: "{{ item.commands }}"
        data: "{{ item.data }}"
        folders: "{{ item.folders }}"
        libraries: "{{ item.libraries }}"
        overrides: "{{ item.overrides }}"
        index_url: "{{ item.index_url or omit }}"
        bundle: "{{ __rocm_apps_step.bundles.apps or omit }}"
        network: "{{ __rocm_apps_network }}"
        user: "{{ __rocm_apps_step.user or omit }}"
        timeout: "{{ __rocm_apps_step.timeout }}"
      become: "{{ __rocm_apps_step.become }}"
      async: "{{ __rocm_apps_step.async_timeout }}"
      poll: 1
      loop: "{{ __rocm_apps_step.files }}"
      loop_control:
        label: "{{ item.name }}"
