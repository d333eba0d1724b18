---
blocked:
  vars:
    rocm_wsl_memory: 16GB # would be a change
  hosts:
    rx6600:
      ansible_host: 10.89.7.10
      lab_machine: {cards: [AMD Radeon RX 6600 XT]}
      lab_finding: wsl_gpu_unsupported
    wsl1:
      ansible_host: 10.89.7.11
      lab_machine: {kernel: 4.4.0-26100-Microsoft, dxg: false}
      lab_finding: wsl1
    windows10:
      ansible_host: 10.89.7.12
      lab_machine: {windows_build: 19045}
      lab_finding: windows_too_old
    no_dxg:
      ansible_host: 10.89.7.13
      lab_machine: {dxg: false}
      lab_finding: wsl_no_dxg
    small_disk:
      ansible_host: 10.89.7.14
      lab_machine: {prepare: mount -t tmpfs -o size=2G lab /srv}
      rocm_env_path: /srv/env
      lab_finding: disk_too_small
    mistyped:
      ansible_host: 10.89.7.15
      lab_machine: {}
      rocm_version: 7.10 # without quotes, so that YAML reads 7.1
      lab_finding: setting_invalid
    conflicting_rocm:
      ansible_host: 10.89.7.17
      lab_machine:
        native: true
        cards: [AMD Instinct MI210] # this release has a caveat of its own for Radeon cards
        prepare: apt-get update -qq && apt-get install -qy --no-install-recommends rocminfo
      rocm_native_route: legacy_apt
      lab_finding: rocm_conflict
    blacklisted:
      ansible_host: 10.89.7.18
      lab_machine:
        native: true
        driver:
        prepare: mkdir -p /etc/modprobe.d && echo 'blacklist amdgpu' > /etc/modprobe.d/blacklist-amdgpu.conf
      lab_finding: driver_blacklisted
    nvidia:
      ansible_host: 10.89.7.16
      lab_machine: {cards: [NVIDIA GeForce RTX 4070]}
      lab_finding: no_amd_gpu
