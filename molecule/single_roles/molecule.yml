---
ansible:
  playbooks:
    converge: converge.yml
verifier:
  options:
    hosts: ansible://reused
