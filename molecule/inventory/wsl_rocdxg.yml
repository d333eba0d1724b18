---
wsl_rocdxg:
  hosts:
    # Interop is broken, so libdxcore must find the card; and only the group video may open it.
    legacy_bridge:
      ansible_host: 10.89.7.10
      lab_machine:
        cards: [AMD Radeon RX 9070 XT]
        interop: false
        prepare: chgrp video /dev/dxg && chmod 660 /dev/dxg
      rocm_version: 7.2.4
      lab_expect:
        route: rocdxg
        gfx_targets: [gfx1201]
        environment: {HSA_ENABLE_DXG_DETECTION: "1"}
    # An APU, set up by one user for another.
    sdk_bridge:
      ansible_host: 10.89.7.11
      lab_machine:
        cards: [AMD Radeon(TM) 8060S Graphics]
        system: Ubuntu 26.04
        prepare: useradd --create-home --shell /bin/bash guest
      rocm_version: "10.0"
      rocm_user: guest
      rocm_env_path: ~/my envs/torch
      lab_expect: {route: rocdxg, rocm_version: 10.0.0, gfx_targets: [gfx1151], environment: {}}
