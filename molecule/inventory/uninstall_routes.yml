---
uninstall_routes:
  vars:
    lab_validate: false
  hosts:
    # amdgpu-install's package overwrites the user's source, and takes it along when it is purged.
    by_installer:
      ansible_host: 10.89.7.10
      lab_machine: {micromamba: false, prepare: "echo '# my notes' > /etc/apt/sources.list.d/rocm.list"}
      rocm_version: "7.2"
    with_dkms:
      ansible_host: 10.89.7.11
      lab_machine: {native: true, prepare: "apt-get update -qq"}
      rocm_driver_dkms: true
      rocm_env_type: venv
    boxed:
      ansible_host: 10.89.7.12
      lab_machine:
        runs_containers: true
        prepare: "{{ hostvars.rootless.lab_podman }}podman info > /dev/null"
      rocm_env_type: container
      rocm_user: root
