---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.

# Extra packages from conda-forge.
rocm_conda_packages: []

# The conda, mamba or micromamba to use. By default one that is already there, else a new one.
rocm_conda_executable:

# What to install into the user's home if there is no conda. miniforge uses conda-forge only; miniconda takes Python
# from Anaconda's channel and needs rocm_conda_accept_terms.
rocm_conda_distribution: miniforge

# Says that you have read and accept Anaconda's licence and terms of service for Miniconda and its channel.
rocm_conda_accept_terms: false
