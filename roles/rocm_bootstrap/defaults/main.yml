---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# The distro, as wsl --list --online names it.
rocm_bootstrap_distro: Ubuntu-24.04

# The Linux user to create in a distro that has none. By default it is named after the Windows user.
rocm_bootstrap_user:

# Update WSL also where the distro is already there. This can stop running distros.
rocm_bootstrap_update: false

# Shut WSL down if .wslconfig has changed since it started. This ends every distro.
rocm_bootstrap_restart: false

# Shrink the distro's virtual disk, if 4 GB or more can be won. This ends every distro.
rocm_bootstrap_compact: false
