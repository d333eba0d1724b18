---
offline:
  vars:
    rocm_bundle_dir: bundle
    rocm_mirror_conda: https://conda.lab.test/conda-forge
    rocm_mirror_pip: https://index.lab.test/simple
  children:
    alike:
      vars:
        lab_machine: {offline: true}
        rocm_env_type: venv
        lab_validate: "{{ inventory_hostname == 'like01' }}"
        rocm_bundle: http://10.89.7.1:8000
      hosts:
        like01: {ansible_host: 10.89.7.11}
        like02: {ansible_host: 10.89.7.12}
        like03: {ansible_host: 10.89.7.13}
        like04: {ansible_host: 10.89.7.14}
        like05: {ansible_host: 10.89.7.15}
        like06: {ansible_host: 10.89.7.16}
        like07: {ansible_host: 10.89.7.17}
        like08: {ansible_host: 10.89.7.18}
        like09: {ansible_host: 10.89.7.19}
        like10: {ansible_host: 10.89.7.20}
  hosts:
    # The controller's way out, since the lab's names resolve only on its hosts.
    gateway:
      ansible_host: 10.89.7.9
      lab_machine:
        prepare: |
          apt-get update -qq && apt-get install -qy --no-install-recommends tinyproxy-bin
          printf 'Port 3128\nBasicAuth lab Pr0xy.s3cret\nLogFile "/run/proxy.log"\n' > /run/proxy.conf
          tinyproxy -c /run/proxy.conf
    # It gets a copy, and needs everything: the bridge, Miniforge, conda's packages and wheels that have URLs.
    carried:
      ansible_host: 10.89.7.10
      lab_machine: {offline: true, micromamba: false, cards: [AMD Radeon RX 9070 XT]}
      rocm_version: 7.2.4
      rocm_bundle: /srv/bundle
