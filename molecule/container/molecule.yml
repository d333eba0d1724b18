---
scenario:
  test_sequence:
    - create
    - check
    - verify ../shared/untouched
    - converge
    - idempotence
    - verify .
    - destroy
