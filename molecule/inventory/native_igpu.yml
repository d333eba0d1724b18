---
native_igpu:
  hosts:
    # No setting but a service account. The integrated GPU comes first, and the two cards differ.
    desktop:
      ansible_host: 10.89.7.10
      lab_machine:
        native: true
        system: Linux Mint 22
        cards: [AMD Radeon(TM) Graphics, NVIDIA GeForce RTX 4070, AMD Radeon RX 7900 XTX, AMD Radeon RX 6700 XT]
        prepare: useradd --system trainer
      rocm_access_users: [trainer]
      lab_expect:
        route: wheels
        rocm_version: 10.1.0
        gfx_targets: [gfx1100, gfx1031]
        environment: {ROCR_VISIBLE_DEVICES: "1,2", TORCH_DISABLE_NATIVE_JIT: "1"}
