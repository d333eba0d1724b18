---
# Give an installed ollama service access to the GPU, and the variables for this host's cards.
#   ansible-playbook -i inventory.yml -K ollama.yml
- name: Point ollama at the right GPU
  hosts: all
  gather_facts: false
  vars:
    rocm_access_users: [ollama]
    # ollama brings its own ROCm, with kernels for a fixed list of cards. So do these wheels, and so their plan has the
    # override that an RX 6700 or 6600 needs. No wheel is installed. ollama's list may differ: see its docs/gpu.md.
    rocm_torch_source: pytorch
  roles:
    - gfxlab.rocm.rocm_preflight
    - gfxlab.rocm.rocm_access
  tasks:
    - name: Create the folder for the unit's additions
      ansible.builtin.file:
        path: /etc/systemd/system/ollama.service.d
        state: directory
        mode: "0755"
      become: true

    - name: Set the variables
      ansible.builtin.copy:
        dest: /etc/systemd/system/ollama.service.d/gpu.conf
        mode: "0644"
        content: |
          [Service]
          {% for name, value in ansible_facts.rocm_plan.environment | dictsort %}
          Environment={{ (name ~ '=' ~ value) | to_json(ensure_ascii=false) | replace('%', '%%') }}
          {% endfor %}
      become: true
      notify: Restart ollama
  handlers:
    - name: Restart ollama
      ansible.builtin.systemd_service:
        name: ollama
        state: restarted
        daemon_reload: true
      become: true
