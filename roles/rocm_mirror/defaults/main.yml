---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.
rocm_mirror_preset: none

# A server with the folders ubuntu, debian and debian-security, for the distribution's apt sources.
rocm_mirror_apt:

# The URL of a mirror of the channel conda-forge.
rocm_mirror_conda:

# A general Python index, for further packages and uv. It never supplies the ROCm build.
rocm_mirror_pip:

# Takes the place of https://<server> in the URLs of AMD's apt repositories, keys and installers.
rocm_mirror_rocm:

# The same for the ROCm wheels.
rocm_mirror_torch:

# The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's clone.
rocm_mirror_github:
