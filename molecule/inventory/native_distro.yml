---
native_distro:
  hosts:
    # Debian's real ROCm packages, and pytorch.org's wheels, for a user who exists only in a directory.
    directory:
      ansible_host: 10.89.7.10
      lab_machine:
        native: true
        system: Debian 13
        cards: [AMD Radeon RX 6600 XT]
        prepare: |
          apt-get update -qq && apt-get install -qy --no-install-recommends libnss-extrausers udev
          echo 'ada:x:20001:20000::/home/ada:/bin/bash' > /var/lib/extrausers/passwd
          echo 'ada:*:20000:0:99999:7:::' > /var/lib/extrausers/shadow
          printf 'staff users:x:20000:\ngpu users:x:20500:ada\n' > /var/lib/extrausers/group
          sed -i -E 's/^(passwd|group|shadow):.*/& extrausers/' /etc/nsswitch.conf
          install -d -o ada /home/ada
          rm -r /var/lib/apt/lists/*
      rocm_user: ada
      rocm_access_udev_group: gpu users
      rocm_native_route: distro
      rocm_torch_source: pytorch
      rocm_env_type: venv
      lab_expect: {route: distro, gfx_targets: [gfx1032], environment: {HSA_OVERRIDE_GFX_VERSION: 10.3.0, TORCH_DISABLE_NATIVE_JIT: "1"}}
      lab_devices: [gfx1030]
