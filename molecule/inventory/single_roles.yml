---
single_roles:
  hosts:
    reused:
      ansible_host: 10.89.7.10
      lab_machine: {micromamba: false}
      lab_expect: {route: rocdxg, rocm_version: 7.14.1, gfx_targets: [gfx1100]}
    # ROCm cannot work here, which must not stop a role that has nothing to do with the GPU.
    unsupported:
      ansible_host: 10.89.7.11
      lab_machine: {cards: [AMD Radeon RX 6600 XT]}
