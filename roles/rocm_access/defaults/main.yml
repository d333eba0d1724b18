---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.

# When to add the user to video and render. auto does so where the GPU's device files need it, which in WSL they
# normally do not.
rocm_access_groups: auto
