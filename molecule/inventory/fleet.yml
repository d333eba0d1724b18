---
fleet:
  hosts:
    wsl_laptop:
      ansible_host: 10.89.7.10
      lab_machine: {}
      rocm_wsl_memory: 16GB
      lab_ends: [drifted, done, ok]
    # Four of a kind. The first is in use, so the second is their canary; the third cannot write its environment.
    busy:
      ansible_host: 10.89.7.11
      lab_machine: {native: true, prepare: "bash -c 'exec -a python3 perl -e sleep train.py --token=x' 3< /dev/kfd &"}
      lab_ends: [drifted, busy, drifted]
    canary:
      ansible_host: 10.89.7.12
      lab_machine: {native: true}
      lab_ends: [drifted, done, ok]
    bad:
      ansible_host: 10.89.7.13
      lab_machine: {native: true, prepare: "install -d -o root /home/student/.conda"}
      lab_ends: [drifted, failed, drifted]
    follower:
      ansible_host: 10.89.7.14
      lab_machine: {native: true, cards: [AMD Radeon(TM) Graphics, AMD Radeon RX 7900 XTX]}
      lab_ends: [drifted, done, ok]
    no_gpu:
      ansible_host: 10.89.7.15
      lab_machine: {native: true, cards: [], driver: null}
      lab_ends: [no_gpu, null, no_gpu]
    nvidia_only:
      ansible_host: 10.89.7.16
      lab_machine: {native: true, cards: [NVIDIA GeForce RTX 4070], driver: null}
      lab_ends: [no_gpu, null, no_gpu]
    refused:
      ansible_host: 10.89.7.17
      lab_machine: {cards: [AMD Radeon RX 6600 XT]}
      lab_ends: [blocked, null, blocked]
    switched_off:
      ansible_host: 10.89.7.18
      ansible_timeout: 4
      lab_ends: [unreachable, null, unreachable]
