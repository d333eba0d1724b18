---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/wsl_amdgpu_install.yml.
scenario:
  name: wsl_amdgpu_install
