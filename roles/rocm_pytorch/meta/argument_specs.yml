---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Install PyTorch into the environment, with its variables, its pin guard and rocm-check
    description:
      - Install PyTorch into the environment, with its variables, its pin guard and rocm-check.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and for RX 5000 and RX 6000 cards, and 10.2.0 otherwise. It never downgrades an environment.
        type: str
        default: auto
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: list
        elements: str
        default: []
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same environment with CPU PyTorch.
        type: str
        choices:
          - rocm
          - cpu
        default: rocm
      rocm_torch_source:
        description: 'Where the wheels come from: AMD''s index, download.pytorch.org, its nightlies, or AMD''s legacy
          folders. auto takes the first of amd, pytorch and amd_legacy that has the release; WSL never uses pytorch.'
        type: str
        choices:
          - auto
          - amd
          - pytorch
          - pytorch_nightly
          - amd_legacy
        default: auto
      rocm_torch_version:
        description: The version of torch, in quotes, such as "2.8". By default the newest that the release and
          the source have.
        type: str
      rocm_native_route:
        description: How to install a system ROCm on native Linux. auto installs none, unless the wheels or the
          development tools need one. WSL ignores it.
        type: str
        choices:
          - auto
          - wheels
          - core_sdk
          - legacy_apt
          - amdgpu_install
          - distro
        default: auto
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: str
      rocm_env_type:
        description: What to create. A venv is made from the system's Python. existing uses the conda environment
          or venv at rocm_env_path and creates none. container uses AMD's PyTorch image.
        type: str
        choices:
          - conda
          - venv
          - existing
          - container
        default: conda
      rocm_env_path:
        description: The environment's folder. By default ~/.conda/envs/rocm-pytorch; ~/.venvs/rocm-pytorch for
          a venv; ~/rocm-pytorch for a container's launcher. Uninstall then removes only this environment.
        type: str
      rocm_env_name:
        description: Takes the place of rocm-pytorch in those paths. With rocm_envs, it picks one of them for any
          playbook. Uninstall then removes only this environment.
        type: str
      rocm_env_project:
        description: The folder of a project on the host, which may be written for CUDA. It gets an environment
          of its name, with what its lists ask for. See docs/guide/projects.md.
        type: str
      rocm_env_clone:
        description: The folder of another environment on the host, whose packages a new one is to start with.
        type: str
      rocm_lock:
        description: A file on the controller that freeze has written. The environment gets exactly those versions.
        type: raw
      rocm_env_guard:
        description: Keep a later pip or uv pip from replacing the ROCm build.
        type: bool
        default: true
      rocm_framework:
        description: Each gets an environment of its own, such as rocm-tensorflow. none is for applications that
          need none.
        type: str
        choices:
          - pytorch
          - tensorflow
          - onnxruntime
          - jax
          - none
        default: pytorch
      rocm_apps:
        description: 'Applications to install and check: comfyui, finetune, llama_cpp, llama_factory, ollama, vllm,
          whisper, yolo, or your own rows of the catalog. See docs/guide/applications.md.'
        type: list
        elements: str
        default: []
      rocm_visible_devices:
        description: The GPUs to use, by the numbers that torch gives them without this setting.
        type: raw
        default: []
      rocm_max_split_size_mb:
        description: Keeps torch's allocator from splitting larger blocks, against fragmentation.
        type: int
      rocm_experimental_flash_attention:
        description: Let torch use fused attention on GPUs where AMD calls it experimental. By default it is on
          for those, unless it fails validation. true and false hold whatever validation finds.
        type: bool
      rocm_variables:
        description: Any other variables for the environment's processes. A null value unsets one. Not for secrets.
        type: dict
        default: {}
      rocm_class_group:
        description: A group, local or from a directory, whose members get the GPU, a shared environment, and a
          folder for models that they can all write to. See docs/guide/clusters.md.
        type: str
      rocm_env_shared:
        description: One environment that all users can read and none can change. It belongs to root and lies in
          /opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise. Lmod and conda list it.
        type: bool
        default: false
      rocm_miopen_cache_dir:
        description: A folder on a local disk that all may write to, in which each user gets a MIOpen cache. /var/tmp
          for a shared environment; otherwise the cache stays in the home.
        type: str
      rocm_upgrade:
        description: beside builds another torch or Python as a new version, and switches a link once it has passed
          validation. in_place needs less disk and keeps added packages, but cannot be rolled back.
        type: str
        choices:
          - beside
          - in_place
        default: beside
      rocm_keep_versions:
        description: How many versions of the environment an upgrade leaves, with the new one. The plan names those
          that go.
        type: int
        default: 2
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
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.
        type: dict
        default: {}
      rocm_proxy:
        description: An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged
          nor stored. By default the connecting user's https_proxy.
        type: str
      rocm_no_proxy:
        description: Hosts and domains to reach without it. By default that user's no_proxy.
        type: list
        elements: str
        default: []
      rocm_ca_file:
        description: A PEM file on the controller with certificates to trust for those downloads, beside the system's.
        type: str
      rocm_bundle:
        description: 'Install from what collect has gathered, and from no other server: its URL, or its folder on
          the host.'
        type: str
      rocm_bundle_sha256:
        description: The checksum of that bundle's manifest, as collect shows it.
        type: str
      rocm_mirror_preset:
        description: Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.
        type: str
        choices:
          - none
          - tuna
          - aliyun
        default: none
      rocm_mirror_conda:
        description: The URL of a mirror of the channel conda-forge.
        type: str
      rocm_mirror_pip:
        description: A general Python index, for further packages and uv. It never supplies the ROCm build.
        type: str
      rocm_mirror_torch:
        description: The same for the ROCm wheels.
        type: str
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
