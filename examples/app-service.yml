---
# An application such as ComfyUI, as a systemd service with an environment of its own.
#   ansible-playbook -i inventory.yml -K app-service.yml -e app_repo=<git URL> -e app_version=<tag>
- name: Run a PyTorch application as a service
  hosts: all
  gather_facts: false
  vars:
    app_name: comfyui
    app_arguments: main.py --listen 127.0.0.1
    app_folder: "{{ ansible_facts.rocm.user.home }}/{{ app_name }}"
    app_env: "{{ ansible_facts.rocm_plan.env }}"
    rocm_env_name: "{{ app_name }}"
    rocm_build_tools: true
  roles:
    - gfxlab.rocm.rocm_preflight
    - gfxlab.rocm.rocm_runtime
    - gfxlab.rocm.rocm_access
    - gfxlab.rocm.rocm_conda
    - gfxlab.rocm.rocm_pytorch
    - gfxlab.rocm.rocm_packages
  tasks:
    - name: Fetch the application
      ansible.builtin.git:
        repo: "{{ app_repo }}"
        version: "{{ app_version }}"
        dest: "{{ app_folder }}"
      notify: Restart the application

    - name: Read its requirements
      ansible.builtin.slurp:
        src: "{{ app_folder }}/requirements.txt"
      register: app_requirements

    - name: Install them, and keep the ROCm build although they name torch
      gfxlab.rocm.pip_packages:
        python: "{{ app_env.python }}"
        requirements: "{{ (app_requirements.content | b64decode).splitlines() }}"
      notify: Restart the application

    - name: Validate PyTorch with them
      ansible.builtin.include_role:
        name: gfxlab.rocm.rocm_validate

    # The interpreter sets the environment's variables by itself.
    - name: Write the unit
      ansible.builtin.copy:
        dest: /etc/systemd/system/{{ app_name }}.service
        mode: "0644"
        content: |
          [Service]
          User={{ app_env.user }}
          WorkingDirectory={{ app_folder | replace('%', '%%') }}
          ExecStart="{{ app_env.python | replace('%', '%%') }}" {{ app_arguments }}
          Restart=on-failure

          [Install]
          WantedBy=multi-user.target
      become: true
      notify: Restart the application

    - name: Start it with the machine
      ansible.builtin.systemd_service:
        name: "{{ app_name }}"
        enabled: true
      become: true
  handlers:
    - name: Restart the application
      ansible.builtin.systemd_service:
        name: "{{ app_name }}"
        state: restarted
        daemon_reload: true
      become: true
