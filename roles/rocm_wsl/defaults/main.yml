---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# The memory of WSL's virtual machine, such as 16GB.
rocm_wsl_memory:

# The number of its logical processors.
rocm_wsl_processors:

# Its swap space, such as 8GB; 0 for none.
rocm_wsl_swap:

# The Windows path of the swap file, with single backslashes.
rocm_wsl_swap_file:

# Its networkingMode, such as nat or mirrored.
rocm_wsl_networking_mode:

# Any other keys of .wslconfig, by section. A null value removes the key.
rocm_wsl_config: {}

# Give WSL all but two logical processors, and all but a quarter of the memory or 4 GB, whichever is more. Values that
# the file already has stay.
rocm_wsl_auto_size: false

# The Linux path of .wslconfig. By default Windows is asked for the profile folder.
rocm_wsl_config_path:

# Keys of /etc/wsl.conf, by section.
rocm_wsl_distro_config: {}
