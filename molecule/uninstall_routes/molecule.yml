---
ansible:
  playbooks:
    converge: converge.yml
scenario:
  test_sequence:
    - create
    - converge
    - verify .
    - destroy
