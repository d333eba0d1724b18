---
proxy:
  vars:
    rocm_proxy: http://lab:Pr0xy.s3cret@10.89.7.9:3128
    rocm_ca_file: /run/lab/site/ca.pem
    rocm_report_public: true
  hosts:
    gateway:
      ansible_host: 10.89.7.9
      lab_machine:
        prepare: |
          apt-get update -qq && apt-get install -qy --no-install-recommends tinyproxy-bin
          printf 'Port 3128\nBasicAuth lab Pr0xy.s3cret\nLogFile "/run/proxy.log"\n' > /run/proxy.conf
          tinyproxy -c /run/proxy.conf
    # A key, apt, a single package, Miniforge, conda and pip; as root and, through root, as another user.
    behind:
      ansible_host: 10.89.7.10
      lab_machine: {offline: true, micromamba: false, prepare: useradd --create-home guest}
      rocm_version: 7.2.4
      rocm_user: guest
    # amdgpu-install's own apt, and micromamba.
    behind_too:
      ansible_host: 10.89.7.11
      lab_machine: {offline: true}
      rocm_version: "7.2"
      rocm_validate_enabled: false
