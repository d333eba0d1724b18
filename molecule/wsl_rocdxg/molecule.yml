---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/wsl_rocdxg.yml.
scenario:
  name: wsl_rocdxg
