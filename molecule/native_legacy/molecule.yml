---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/native_legacy.yml.
scenario:
  name: native_legacy
