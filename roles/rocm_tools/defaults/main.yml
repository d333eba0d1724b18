---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Project folders on the host whose .vscode/settings.json is to name the interpreter.
rocm_tools_vscode_folders: []

# Start-up files, such as ~/.bashrc, in which a marked block is to activate the environment.
rocm_tools_shell_files: []

# Folders to create, such as ~/data and ~/models.
rocm_tools_folders: []
