---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result
    description:
      - On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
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
      rocm_mirror_preset:
        description: Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.
        type: str
        choices:
          - none
          - tuna
          - aliyun
        default: none
      rocm_mirror_github:
        description: The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's
          clone.
        type: str
      rocm_bootstrap_distro:
        description: The distro, as wsl --list --online names it.
        type: str
        default: Ubuntu-24.04
      rocm_bootstrap_user:
        description: The Linux user to create. A new distro always gets one, by default named after the Windows
          user. An existing distro that has only root gets one only if it is named here, and is then stopped once.
        type: str
      rocm_bootstrap_image:
        description: 'The distro''s .wsl file: its URL, or its path on the Windows host. By default it is downloaded.'
        type: str
      rocm_bootstrap_image_sha256:
        description: Its checksum. Not needed for the file that would otherwise be downloaded.
        type: str
      rocm_bootstrap_msi:
        description: 'WSL''s own installer, of the version that would be downloaded from GitHub: its URL, or its
          path on the Windows host.'
        type: str
      rocm_bootstrap_update:
        description: Update WSL also where the distro is already there. This can stop running distros.
        type: bool
        default: false
      rocm_bootstrap_restart:
        description: Shut WSL down if .wslconfig has changed since it started. This ends every distro.
        type: bool
        default: false
      rocm_bootstrap_compact:
        description: Shrink the distro's virtual disk, if 4 GB or more can be won. This ends every distro.
        type: bool
        default: false
