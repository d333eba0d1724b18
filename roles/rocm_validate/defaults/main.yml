---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Whether to validate the environment.
rocm_validate_enabled: true

# Also train a small network with mixed precision and DataLoader workers.
rocm_validate_deep: false

# Seconds that validation may take.
rocm_validate_timeout: 900
