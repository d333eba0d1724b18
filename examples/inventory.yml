---
# gfxlab report -i examples/inventory.yml -e rocm_report_dir=reports
rocm_hosts:
  vars:
    ansible_user: admin
    rocm_when_busy: skip
  children:
    native:
      vars:
        rocm_version: "10.2.0"
        rocm_env_shared: true
        rocm_access_udev_group: students # a group from the directory
      hosts:
        lab-[01:30].example.edu:
    wsl:
      vars:
        ansible_port: 2222 # see "WSL over SSH" in docs/guide/fleets.md
        rocm_version: "10.1.0"
        rocm_wsl_auto_size: true
      hosts:
        laptop-[01:10].example.edu:
