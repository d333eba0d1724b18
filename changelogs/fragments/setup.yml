---
major_changes:
  - The playbooks ``plan`` and ``setup`` take Ubuntu in WSL2 to a validated PyTorch environment, by any of AMD's three routes.
known_issues:
  - Nothing has been run on an AMD GPU or on Windows.
