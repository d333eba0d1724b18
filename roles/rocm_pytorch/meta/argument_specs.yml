---
# Generated from plugins/plugin_utils/_plan/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Install PyTorch into the environment, with its fix-ups and variables
    options:
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and 10.2.0 on native Linux.
        type: str
        default: auto
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: list
        elements: str
        default: []
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same conda environment with CPU PyTorch.
        type: str
        choices:
          - rocm
          - cpu
        default: rocm
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: str
      rocm_env_type:
        description: What to create. A venv is made from the system's Python. existing uses the conda environment
          or venv at rocm_env_path and creates none.
        type: str
        choices:
          - conda
          - venv
          - existing
        default: conda
      rocm_env_path:
        description: The environment's folder; ~ is the home of rocm_user. By default ~/.conda/envs/rocm-pytorch,
          or ~/.venvs/rocm-pytorch for a venv.
        type: str
      rocm_python_version:
        description: The Python version, in quotes. By default the one that the environment has, else "3.12" where
          the wheels allow.
        type: str
      rocm_check_disk:
        description: Block a host with too little disk space. The sizes are estimates; false turns the blocker into
          a warning.
        type: bool
        default: true
      rocm_download_timeout:
        description: Seconds that one download and install may take.
        type: int
        default: 14400
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/catalog.md.
        type: dict
        default: {}
      rocm_conda_executable:
        description: The conda, mamba or micromamba to use. By default one that is already there, else a new one.
        type: str
      rocm_conda_distribution:
        description: What to install into the user's home if there is no conda. miniforge uses conda-forge only;
          miniconda takes Python from Anaconda's channel and needs rocm_conda_accept_terms.
        type: str
        choices:
          - miniforge
          - miniconda
        default: miniforge
      rocm_conda_accept_terms:
        description: Says that you have read and accept Anaconda's licence and terms of service for Miniconda and
          its channel.
        type: bool
        default: false
