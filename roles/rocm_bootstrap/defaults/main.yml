---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# The distro, as wsl --list --online names it.
rocm_bootstrap_distro: Ubuntu-24.04

# The Linux user to create. A new distro always gets one, by default named after the Windows user. An existing distro
# that has only root gets one only if it is named here, and is then stopped once.
rocm_bootstrap_user:

# The distro's .wsl file: its URL, or its path on the Windows host. By default it is downloaded.
rocm_bootstrap_image:

# Its checksum. Not needed for the file that would otherwise be downloaded.
rocm_bootstrap_image_sha256:

# WSL's own installer, of the version that would be downloaded from GitHub: its URL, or its path on the Windows host.
rocm_bootstrap_msi:

# Update WSL also where the distro is already there. This can stop running distros.
rocm_bootstrap_update: false

# Shut WSL down if .wslconfig has changed since it started. This ends every distro.
rocm_bootstrap_restart: false

# Shrink the distro's virtual disk, if 4 GB or more can be won. This ends every distro.
rocm_bootstrap_compact: false
