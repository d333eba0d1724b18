---
native_dkms:
  hosts:
    # The distribution's driver does not know the cards. Their order is known only after the reboot.
    new_card:
      ansible_host: 10.89.7.10
      lab_machine:
        native: true
        driver:
        cards: [AMD Radeon(TM) Graphics, AMD Radeon RX 9070 XT]
        prepare: apt-get update -qq
      rocm_driver_dkms: true
      rocm_driver_reboot: true
      rocm_runtime_dev_tools: true
      lab_expect:
        route: core_sdk
        gfx_targets: [gfx1201]
        environment: {ROCR_VISIBLE_DEVICES: "1", HIP_VISIBLE_DEVICES: "0"}
        needs_reboot: false
