---
container:
  vars:
    rocm_env_type: container
    lab_podman: |
      apt-get update -qq && apt-get install -qy --no-install-recommends podman podman-compose crun uidmap libcap2-bin
      chmod u-s /usr/bin/new?idmap && setcap cap_setuid=ep /usr/bin/newuidmap cap_setgid=ep /usr/bin/newgidmap
      printf '[storage]\ndriver = "overlay"\nrunroot = "/run/containers"\n' > /etc/containers/storage.conf
      printf 'graphroot = "/var/lib/nested/root"\n' >> /etc/containers/storage.conf
      printf 'rootless_storage_path = "/var/lib/nested/user"\n' >> /etc/containers/storage.conf
      mkdir '/srv/$data set' && echo shared > '/srv/$data set/file'
    rocm_container_volumes: ["/srv/$data set:/data:ro"]
  hosts:
    # Rootless podman, for a user who is not yet in the GPU's group.
    rootless:
      ansible_host: 10.89.7.10
      lab_machine:
        native: true
        cards: [AMD Radeon(TM) Graphics, AMD Radeon RX 7900 XTX]
        runs_containers: true
        prepare: "{{ lab_podman }}"
      lab_expect:
        route: container
        rocm_version: 10.2.0
        environment: {ROCR_VISIBLE_DEVICES: "1", HIP_VISIBLE_DEVICES: "0", TORCH_DISABLE_NATIVE_JIT: "1"}
    # Podman as root, which takes group ids as Docker does.
    rootful_wsl:
      ansible_host: 10.89.7.11
      lab_machine:
        runs_containers: true
        prepare: "{{ lab_podman }}chgrp video /dev/dxg && chmod 660 /dev/dxg"
      rocm_user: root
      lab_expect: {route: container, rocm_version: 10.1.0, environment: {TORCH_DISABLE_NATIVE_JIT: "1"}}
