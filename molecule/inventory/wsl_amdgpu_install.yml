---
wsl_amdgpu_install:
  hosts:
    # Half set up by a tutorial: a dead apt source, and an environment with the CUDA build.
    tutorial:
      ansible_host: 10.89.7.10
      lab_machine:
        cards: [AMD Radeon RX 7800 XT]
        system: Ubuntu 22.04
        windows_driver: 32.0.21025.1024
        prepare: |
          echo '# deb https://repo.radeon.com/rocm/apt/10.0 jammy main' > /etc/apt/sources.list.d/rocm.list
          runuser -l student -c 'micromamba create -qy -p ~/course -c conda-forge python=3.12 pip'
          runuser -l student -c '~/course/bin/pip install -q torch torchvision torchaudio numpy'
      rocm_version: 6.4.2.1
      rocm_env_type: existing
      rocm_env_path: ~/course
      rocm_access_groups: always
      lab_expect: {route: amdgpu_install, gfx_targets: [gfx1101], environment: {TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL: "1"}}
