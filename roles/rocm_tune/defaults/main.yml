---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# For tune: a program on the host to time in place of our workloads, as a list of words. It runs many times.
rocm_tune_command: []

# Seconds that tune may take for each environment.
rocm_tune_timeout: 1800
