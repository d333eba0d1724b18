---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Also install the compiler hipcc and the headers. On native Linux this brings a system ROCm.
rocm_runtime_dev_tools: false

# The use cases for amdgpu-install on native Linux.
rocm_runtime_usecases:
  - rocm
