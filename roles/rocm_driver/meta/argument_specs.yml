---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Check the kernel driver of a native host; on request install AMD's, or give an APU memory
    description:
      - Check the kernel driver of a native host; on request install AMD's, or give an APU memory.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and for RX 5000 and RX 6000 cards, and 10.2.0 otherwise. It never downgrades an environment.
        type: str
        default: auto
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: list
        elements: str
        default: []
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same environment with CPU PyTorch.
        type: str
        choices:
          - rocm
          - cpu
        default: rocm
      rocm_torch_source:
        description: 'Where the wheels come from: AMD''s index, download.pytorch.org, its nightlies, or AMD''s legacy
          folders. auto takes the first of amd, pytorch and amd_legacy that has the release; WSL never uses pytorch.'
        type: str
        choices:
          - auto
          - amd
          - pytorch
          - pytorch_nightly
          - amd_legacy
        default: auto
      rocm_torch_version:
        description: The version of torch, in quotes, such as "2.8". By default the newest that the release and
          the source have.
        type: str
      rocm_native_route:
        description: How to install a system ROCm on native Linux. auto installs none, unless the wheels or the
          development tools need one. WSL ignores it.
        type: str
        choices:
          - auto
          - wheels
          - core_sdk
          - legacy_apt
          - amdgpu_install
          - distro
        default: auto
      rocm_download_timeout:
        description: Seconds that one download and install may take.
        type: int
        default: 14400
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.
        type: dict
        default: {}
      rocm_proxy:
        description: An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged
          nor stored. By default the connecting user's https_proxy.
        type: str
      rocm_no_proxy:
        description: Hosts and domains to reach without it. By default that user's no_proxy.
        type: list
        elements: str
        default: []
      rocm_ca_file:
        description: A PEM file on the controller with certificates to trust for those downloads, beside the system's.
        type: str
      rocm_mirror_rocm:
        description: Takes the place of https://<server> in the URLs of AMD's apt repositories, keys and installers.
        type: str
      rocm_driver_dkms:
        description: Install AMD's DKMS driver in place of the distribution's, upgrade it with the release, and
          build it for new kernels. Never on an APU, in WSL or in a container.
        type: bool
        default: false
      rocm_driver_version:
        description: Pins that driver, in quotes, such as "31.50". By default it follows the release, and is never
          downgraded.
        type: str
      rocm_driver_key_enrolled:
        description: Says that the key with which DKMS signs modules is enrolled, so that Secure Boot is no obstacle.
        type: bool
        default: false
      rocm_driver_reboot:
        description: Reboot when a new driver needs it, and go on. The machine that Ansible runs on is never rebooted.
        type: bool
        default: false
      rocm_driver_apu_memory:
        description: How much of the machine's memory an APU may use after the next reboot, such as 96GB or 75%.
          At most 90%. The kernel's own limit is half.
        type: raw
