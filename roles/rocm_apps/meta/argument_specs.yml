---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Install the applications' system packages, archives and start commands; rocm_packages adds
      the rest
    description:
      - Install the applications' system packages, archives and start commands; rocm_packages adds the rest.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: &id001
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
      rocm_apps:
        description: 'Applications to install and check: comfyui, finetune, llama_cpp, llama_factory, ollama, vllm,
          whisper, yolo, or your own rows of the catalog. See docs/guide/applications.md.'
        type: list
        elements: str
        default: []
      rocm_apps_dir:
        description: Holds a folder for each application's models and output, which is never deleted. By default
          ~/rocm-apps of the user who starts it.
        type: str
      rocm_apps_models:
        description: Folders of models that you already have, from ComfyUI or Stable Diffusion WebUI. ComfyUI reads
          them too.
        type: list
        elements: str
        default: []
      rocm_apps_listen:
        description: The address on which applications serve. They have no login, so 0.0.0.0 opens them to the whole
          network.
        type: str
        default: 127.0.0.1
      rocm_apps_service:
        description: Run ComfyUI as a systemd service, from each boot on.
        type: bool
        default: false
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
      rocm_mirror_github:
        description: The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's
          clone.
        type: str
  service:
    short_description: Start or stop their services
    description:
      - Start or stop their services.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: *id001
