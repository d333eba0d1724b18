---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Add build tools, extra packages and those of a lock, and keep the ROCm build
    description:
      - Add build tools, extra packages and those of a lock, and keep the ROCm build.
      - It follows the plan for the host, and so the settings of the other roles too.
    options:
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
      rocm_pip_packages:
        description: Extra packages from pip.
        type: list
        elements: str
        default: []
      rocm_pip_requirements:
        description: Requirements files on the controller, of up to 4 MiB each.
        type: list
        elements: str
        default: []
      rocm_pip_adapt:
        description: Leave out or replace the requirements that need CUDA or another PyTorch, and list them. Without
          it they block the host. A requirements file is never edited.
        type: bool
        default: false
      rocm_conda_packages:
        description: Extra packages from conda-forge.
        type: list
        elements: str
        default: []
      rocm_build_tools:
        description: Install a C++ compiler, cmake, git and Python's headers, which torch.compile and source packages
          need.
        type: bool
        default: false
      rocm_class_group:
        description: A group, local or from a directory, whose members get the GPU, a shared environment, and a
          folder for models that they can all write to. See docs/guide/clusters.md.
        type: str
      rocm_env_shared:
        description: One environment that all users can read and none can change. It belongs to root and lies in
          /opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise. Lmod and conda list it.
        type: bool
        default: false
      rocm_upgrade:
        description: beside builds another torch or Python as a new version, and switches a link once it has passed
          validation. in_place needs less disk and keeps added packages, but cannot be rolled back.
        type: str
        choices:
          - beside
          - in_place
        default: beside
      rocm_python_version:
        description: The Python version, in quotes. By default the one that the environment has, else "3.12" where
          the wheels allow.
        type: str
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
      rocm_tools_jupyter:
        description: Install JupyterLab and ipykernel, run a cell, and register the kernel under the environment's
          name.
        type: bool
        default: false
