---
self-hosted-runner:
  labels:
    - amd-gpu
    - ubuntu-26.04 # GitHub's own, and newer than actionlint's list
