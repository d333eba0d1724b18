---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: On a Windows host, get WSL and a distro ready, and set rocm_bootstrap_result
    options:
      rocm_bootstrap_distro:
        description: The distro, as wsl --list --online names it.
        type: str
        default: Ubuntu-24.04
      rocm_bootstrap_user:
        description: The Linux user to create in a distro that has none. By default it is named after the Windows
          user.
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
