---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Edit .wslconfig and /etc/wsl.conf, and set rocm_wsl_restart_required
    description:
      - Edit .wslconfig and /etc/wsl.conf, and set rocm_wsl_restart_required.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_wsl_memory:
        description: The memory of WSL's virtual machine, such as 16GB.
        type: raw
      rocm_wsl_processors:
        description: The number of its logical processors.
        type: raw
      rocm_wsl_swap:
        description: Its swap space, such as 8GB; 0 for none.
        type: raw
      rocm_wsl_swap_file:
        description: The Windows path of the swap file, with single backslashes.
        type: raw
      rocm_wsl_networking_mode:
        description: Its networkingMode, such as nat or mirrored.
        type: raw
      rocm_wsl_config:
        description: Any other keys of .wslconfig, by section. A null value removes the key.
        type: dict
        default: {}
      rocm_wsl_auto_size:
        description: Give WSL all but two logical processors, and all but a quarter of the memory or 4 GB, whichever
          is more. Values that the file already has stay.
        type: bool
        default: false
      rocm_wsl_config_path:
        description: The Linux path of .wslconfig. By default Windows is asked for the profile folder.
        type: str
      rocm_wsl_distro_config:
        description: Keys of /etc/wsl.conf, by section.
        type: dict
        default: {}
