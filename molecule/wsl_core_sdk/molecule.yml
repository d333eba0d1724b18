---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/wsl_core_sdk.yml.
scenario:
  name: wsl_core_sdk
