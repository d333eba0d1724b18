---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/native_distro.yml.
scenario:
  name: native_distro
