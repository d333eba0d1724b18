---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Connect Jupyter, VS Code, shells, Lmod and conda to the environment, and create folders
    description:
      - Connect Jupyter, VS Code, shells, Lmod and conda to the environment, and create folders.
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
      rocm_tools_jupyter:
        description: Install JupyterLab and ipykernel, run a cell, and register the kernel under the environment's
          name.
        type: bool
        default: false
      rocm_tools_vscode_folders:
        description: Project folders on the host whose .vscode/settings.json is to name the interpreter.
        type: list
        elements: str
        default: []
      rocm_tools_shell_files:
        description: Start-up files, such as ~/.bashrc, in which a marked block is to activate the environment.
        type: list
        elements: str
        default: []
      rocm_tools_folders:
        description: Folders to create, such as ~/data and ~/models.
        type: list
        elements: str
        default: []
