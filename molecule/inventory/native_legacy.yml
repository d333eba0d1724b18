---
native_legacy:
  vars:
    rocm_runtime_dev_tools: true
    rocm_runtime_paths: true
  hosts:
    # The distribution's rocminfo has a higher version than AMD's, so that no pin can displace it.
    conflicting:
      ansible_host: 10.89.7.10
      lab_machine:
        native: true
        prepare: apt-get update -qq && apt-get install -qy --no-install-recommends rocminfo
      rocm_torch_source: amd_legacy
      rocm_remove_conflicts: true
      lab_expect: {route: legacy_apt, rocm_version: 7.2.4, gfx_targets: [gfx1100], environment: {TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL: "1"}}
    installer:
      ansible_host: 10.89.7.11
      lab_machine: {native: true, system: Debian 12, cards: [AMD Instinct MI210]}
      rocm_version: rocm6.4
      rocm_native_route: amdgpu_install
      rocm_access_everyone: true
      lab_expect: {route: amdgpu_install, rocm_version: 6.4.0, gfx_targets: [gfx90a], environment: {}}
