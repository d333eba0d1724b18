---
# The sequence is that of .config/molecule/config.yml; the hosts are in ../inventory/native_igpu.yml.
scenario:
  name: native_igpu
