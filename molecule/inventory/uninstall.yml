---
uninstall:
  vars:
    lab_validate: false
  hosts:
    # Miniforge, a source of the user's that is replaced, groups, WSL's files, and the mirrors in China.
    in_china:
      ansible_host: 10.89.7.10
      lab_machine:
        micromamba: false
        wslconfig: "# mine\r\n[wsl2]\r\nmemory = 12GB\r\n"
        prepare: |
          chgrp video /dev/dxg && chmod 660 /dev/dxg
          chown student: /mnt/c/Users/*/.wslconfig # as drvfs shows it, whoever wrote it
          echo '# my notes' > /etc/apt/sources.list.d/rocm.list
          echo 'deb http://cn.archive.ubuntu.com/ubuntu/ stable main' > /etc/apt/sources.list
          printf 'Types: deb\nURIs: http://security.ubuntu.com/ubuntu\nSuites: stable\nComponents: main\n' \
            > /etc/apt/sources.list.d/ubuntu.sources
      rocm_version: 7.2.4
      rocm_mirror_preset: tuna
      rocm_runtime_paths: true
      rocm_wsl_memory: 20GB
      rocm_wsl_swap: 0
      rocm_wsl_distro_config: {boot: {systemd: true}}
    shared:
      ansible_host: 10.89.7.11
      lab_machine:
        native: true
        micromamba: false
        prepare: |
          useradd --create-home --shell /bin/bash guest
          echo 'Defaults umask=0077' > /etc/sudoers.d/strict
      rocm_env_shared: true
      rocm_access_everyone: true
    # This user adds packages and edits after setup.
    lived_in:
      ansible_host: 10.89.7.12
      lab_machine: {wslconfig: "[wsl2]\nmemory=12GB\n"}
      rocm_wsl_memory: 20GB
