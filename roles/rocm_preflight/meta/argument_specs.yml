---
# Generated from plugins/plugin_utils/_request/settings.py by ./run generate. Do not edit.
argument_specs:
  main:
    short_description: Show the plan, and fail on a blocked host before anything is changed
    description:
      - Show the plan, and fail on a blocked host before anything is changed.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: &id001
      rocm_version:
        description: The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto
          is 10.1.0 in WSL and for RX 5000 and RX 6000 cards, and 10.2.0 otherwise. It never downgrades an environment.
        type: raw
      rocm_gfx_targets:
        description: The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they
          are detected.
        type: raw
      rocm_accept_gpus:
        description: Say once that a GPU was removed on purpose. Otherwise a host that has lost one is blocked,
          and faulty.
        type: raw
      rocm_torch_build:
        description: cpu gives a machine without a usable GPU the same environment with CPU PyTorch.
        type: raw
      rocm_torch_source:
        description: 'Where the wheels come from: AMD''s index, download.pytorch.org, its nightlies, or AMD''s legacy
          folders. auto takes the first of amd, pytorch and amd_legacy that has the release; WSL never uses pytorch.'
        type: raw
      rocm_torch_version:
        description: The version of torch, in quotes, such as "2.8". By default the newest that the release and
          the source have.
        type: raw
      rocm_native_route:
        description: How to install a system ROCm on native Linux. auto installs none, unless the wheels or the
          development tools need one. WSL ignores it.
        type: raw
      rocm_user:
        description: Owns the environment; validation runs as this user. By default the connecting user, or the
          one who called sudo.
        type: raw
      rocm_env_type:
        description: What to create. A venv is made from the system's Python. existing uses the conda environment
          or venv at rocm_env_path and creates none. container uses AMD's PyTorch image.
        type: raw
      rocm_env_path:
        description: The environment's folder. By default ~/.conda/envs/rocm-pytorch; ~/.venvs/rocm-pytorch for
          a venv; ~/rocm-pytorch for a container's launcher. Uninstall then removes only this environment.
        type: raw
      rocm_env_name:
        description: Takes the place of rocm-pytorch in those paths. With rocm_envs, it picks one of them for any
          playbook. Uninstall then removes only this environment.
        type: raw
      rocm_envs:
        description: Several environments, each a name with its own settings. See docs/guide/environments.md.
        type: raw
      rocm_env_project:
        description: The folder of a project on the host, which may be written for CUDA. It gets an environment
          of its name, with what its lists ask for. See docs/guide/projects.md.
        type: raw
      rocm_env_clone:
        description: The folder of another environment on the host, whose packages a new one is to start with.
        type: raw
      rocm_lock:
        description: A file on the controller that freeze has written. The environment gets exactly those versions.
        type: raw
      rocm_exact:
        description: Also remove the packages and applications that setup has installed and that the settings no
          longer ask for. A rollback brings them back. What you have installed by hand stays.
        type: raw
      rocm_env_guard:
        description: Keep a later pip or uv pip from replacing the ROCm build.
        type: raw
      rocm_framework:
        description: Each gets an environment of its own, such as rocm-tensorflow. none is for applications that
          need none.
        type: raw
      rocm_apps:
        description: 'Applications to install and check: comfyui, finetune, llama_cpp, llama_factory, ollama, vllm,
          whisper, yolo, or your own rows of the catalog. See docs/guide/applications.md.'
        type: raw
      rocm_apps_dir:
        description: Holds a folder for each application's models and output, which is never deleted. By default
          ~/rocm-apps of the user who starts it.
        type: raw
      rocm_apps_models:
        description: Folders of models that you already have, from ComfyUI or Stable Diffusion WebUI. ComfyUI reads
          them too.
        type: raw
      rocm_apps_listen:
        description: The address on which applications serve. They have no login, so 0.0.0.0 opens them to the whole
          network.
        type: raw
      rocm_apps_service:
        description: Run ComfyUI as a systemd service, from each boot on.
        type: raw
      rocm_pip_packages:
        description: Extra packages from pip.
        type: raw
      rocm_pip_requirements:
        description: Requirements files on the controller, of up to 4 MiB each.
        type: raw
      rocm_pip_adapt:
        description: Leave out or replace the requirements that need CUDA or another PyTorch, and list them. Without
          it they block the host. A requirements file is never edited.
        type: raw
      rocm_project_folder:
        description: 'For project: the folder on the host that holds a uv project''s pyproject.toml.'
        type: raw
      rocm_conda_packages:
        description: Extra packages from conda-forge.
        type: raw
      rocm_build_tools:
        description: Install a C++ compiler, cmake, git and Python's headers, which torch.compile and source packages
          need.
        type: raw
      rocm_visible_devices:
        description: The GPUs to use, by the numbers that torch gives them without this setting.
        type: raw
      rocm_max_split_size_mb:
        description: Keeps torch's allocator from splitting larger blocks, against fragmentation.
        type: raw
      rocm_experimental_flash_attention:
        description: Let torch use fused attention on GPUs where AMD calls it experimental. By default it is on
          for those, unless it fails validation. true and false hold whatever validation finds.
        type: raw
      rocm_variables:
        description: Any other variables for the environment's processes. A null value unsets one. Not for secrets.
        type: raw
      rocm_class_group:
        description: A group, local or from a directory, whose members get the GPU, a shared environment, and a
          folder for models that they can all write to. See docs/guide/clusters.md.
        type: raw
      rocm_env_shared:
        description: One environment that all users can read and none can change. It belongs to root and lies in
          /opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise. Lmod and conda list it.
        type: raw
      rocm_miopen_cache_dir:
        description: A folder on a local disk that all may write to, in which each user gets a MIOpen cache. /var/tmp
          for a shared environment; otherwise the cache stays in the home.
        type: raw
      rocm_upgrade:
        description: beside builds another torch or Python as a new version, and switches a link once it has passed
          validation. in_place needs less disk and keeps added packages, but cannot be rolled back.
        type: raw
      rocm_keep_versions:
        description: How many versions of the environment an upgrade leaves, with the new one. The plan names those
          that go.
        type: raw
      rocm_python_version:
        description: The Python version, in quotes. By default the one that the environment has, else "3.12" where
          the wheels allow.
        type: raw
      rocm_remove_conflicts:
        description: Remove the packages of a ROCm that conflicts with the planned one. Otherwise they block the
          host. Repair then also replaces Python packages that are built for CUDA.
        type: raw
      rocm_check_disk:
        description: Block a host with too little disk space. The sizes are estimates; false turns the blocker into
          a warning.
        type: raw
      rocm_check_servers:
        description: Before the first change, ask the servers that the plan needs, and stop if a download would
          fail.
        type: raw
      rocm_download_timeout:
        description: Seconds that one download and install may take.
        type: raw
      rocm_catalog_extra:
        description: Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.
        type: raw
      rocm_report_dir:
        description: A folder on the controller that receives <inventory_hostname>.json. A relative path starts
          from where Ansible was started.
        type: raw
      rocm_report_public:
        description: Also write the report without names, addresses, serials and credentials, as public-report-<number>.json,
          into rocm_report_dir or else the current folder.
        type: raw
      rocm_error_log:
        description: 'For doctor and repair: a text file on the controller with an error to explain, of up to 256
          MiB.'
        type: raw
      rocm_replay:
        description: 'For plan and doctor: a saved report on the controller, which is read in place of the host.'
        type: raw
      rocm_report_validate:
        description: 'For the playbook report: also validate each host that is not in use, and compare the cards''
          speed.'
        type: raw
      rocm_report_strict:
        description: 'For the playbook report: fail hosts that are unreachable, blocked or faulty, or that have
          drifted.'
        type: raw
      rocm_when_busy:
        description: What to do with a host whose GPU or environment is in use. Another run of ours is never proceeded
          past.
        type: raw
      rocm_busy_timeout:
        description: Seconds to wait for such a host, before it is skipped.
        type: raw
      rocm_break_lock:
        description: Take a host over from a run that has died elsewhere.
        type: raw
      rocm_guard_as_root:
        description: Look for jobs as root, which shows all that other users run. Setup does so whenever it needs
          root anyway.
        type: raw
      rocm_canary:
        description: 'For a host: true sets it up first, and the others only once it has passed validation; false
          for all turns that off. By default the first host of each kind that has changes to make is a canary for
          its kind.'
        type: raw
      rocm_tasks_before:
        description: A file of tasks on the controller, which setup runs for each host before its turn, as to drain
          a node. If one fails, the host is not changed.
        type: raw
      rocm_tasks_after:
        description: The same after its turn, however that has ended; rocm_run_result.outcome tells how.
        type: raw
      rocm_proxy:
        description: An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged
          nor stored. By default the connecting user's https_proxy.
        type: raw
      rocm_no_proxy:
        description: Hosts and domains to reach without it. By default that user's no_proxy.
        type: raw
      rocm_ca_file:
        description: A PEM file on the controller with certificates to trust for those downloads, beside the system's.
        type: raw
      rocm_bundle:
        description: 'Install from what collect has gathered, and from no other server: its URL, or its folder on
          the host.'
        type: raw
      rocm_bundle_sha256:
        description: The checksum of that bundle's manifest, as collect shows it.
        type: raw
      rocm_bundle_dir:
        description: The folder on the controller that collect fills. By default rocm-bundle in the current folder.
        type: raw
      rocm_mirror_preset:
        description: Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.
        type: raw
      rocm_mirror_apt:
        description: A server with the folders ubuntu, debian and debian-security, for the distribution's apt sources.
        type: raw
      rocm_mirror_conda:
        description: The URL of a mirror of the channel conda-forge.
        type: raw
      rocm_mirror_pip:
        description: A general Python index, for further packages and uv. It never supplies the ROCm build.
        type: raw
      rocm_mirror_rocm:
        description: Takes the place of https://<server> in the URLs of AMD's apt repositories, keys and installers.
        type: raw
      rocm_mirror_torch:
        description: The same for the ROCm wheels.
        type: raw
      rocm_mirror_github:
        description: The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's
          clone.
        type: raw
      rocm_driver_dkms:
        description: Install AMD's DKMS driver in place of the distribution's, upgrade it with the release, and
          build it for new kernels. Never on an APU, in WSL or in a container.
        type: raw
      rocm_driver_version:
        description: Pins that driver, in quotes, such as "31.50". By default it follows the release, and is never
          downgraded.
        type: raw
      rocm_driver_key_enrolled:
        description: Says that the key with which DKMS signs modules is enrolled, so that Secure Boot is no obstacle.
        type: raw
      rocm_driver_reboot:
        description: Reboot when a new driver needs it, and go on. The machine that Ansible runs on is never rebooted.
        type: raw
      rocm_driver_apu_memory:
        description: How much of the machine's memory an APU may use after the next reboot, such as 96GB or 75%.
          At most 90%. The kernel's own limit is half.
        type: raw
      rocm_tune_command:
        description: 'For tune: a program on the host to time in place of our workloads, as a list of words. It
          runs many times.'
        type: raw
      rocm_tune_timeout:
        description: Seconds that tune may take for each environment.
        type: raw
      rocm_runtime_dev_tools:
        description: Also install the compiler hipcc and the headers. On native Linux this brings a system ROCm.
        type: raw
      rocm_runtime_paths:
        description: Set ROCM_PATH, PATH and the loader path for all users, where a system ROCm from AMD is installed.
        type: raw
      rocm_runtime_usecases:
        description: The use cases for amdgpu-install on native Linux.
        type: raw
      rocm_access_users:
        description: Other users and service accounts that are to use the GPU. One without an account is passed
          over.
        type: raw
      rocm_access_udev_group:
        description: Give the GPU to this group with a udev rule, in place of render. For users from a directory
          such as LDAP.
        type: raw
      rocm_access_everyone:
        description: Open the GPU to every user with a udev rule.
        type: raw
      rocm_access_groups:
        description: When to add local users to video and render. auto does so where the device files need it, which
          in WSL they normally do not.
        type: raw
      rocm_conda_executable:
        description: The conda, mamba or micromamba to use. By default one that is already there, else a new one.
        type: raw
      rocm_conda_distribution:
        description: What to install into the user's home if there is no conda. miniforge uses conda-forge only;
          miniconda takes Python from Anaconda's channel and needs rocm_conda_accept_terms.
        type: raw
      rocm_conda_accept_terms:
        description: Says that you have read and accept Anaconda's licence and terms of service for Miniconda and
          its channel.
        type: raw
      rocm_wsl_memory:
        description: The memory of WSL's virtual machine, such as 16GB.
        type: raw
      rocm_wsl_processors:
        description: The number of its logical processors.
        type: raw
      rocm_wsl_swap:
        description: Its swap space, such as 8GB; 0 for none.
        type: raw
      rocm_wsl_swap_file:
        description: The Windows path of the swap file, with single backslashes.
        type: raw
      rocm_wsl_networking_mode:
        description: Its networkingMode, such as nat or mirrored.
        type: raw
      rocm_wsl_config:
        description: Any other keys of .wslconfig, by section. A null value removes the key.
        type: raw
      rocm_wsl_auto_size:
        description: Give WSL all but two logical processors, and all but a quarter of the memory or 4 GB, whichever
          is more. Values that the file already has stay.
        type: raw
      rocm_wsl_config_path:
        description: The Linux path of .wslconfig. By default Windows is asked for the profile folder.
        type: raw
      rocm_wsl_distro_config:
        description: Keys of /etc/wsl.conf, by section.
        type: raw
      rocm_tools_jupyter:
        description: Install JupyterLab and ipykernel, run a cell, and register the kernel under the environment's
          name.
        type: raw
      rocm_tools_vscode_folders:
        description: Project folders on the host whose .vscode/settings.json is to name the interpreter.
        type: raw
      rocm_tools_shell_files:
        description: Start-up files, such as ~/.bashrc, in which a marked block is to activate the environment.
        type: raw
      rocm_tools_folders:
        description: Folders to create, such as ~/data and ~/models.
        type: raw
      rocm_windows_route:
        description: AMD's PyTorch for Windows, or ZLUDA with the HIP SDK. auto takes ZLUDA only where it is already
          set up.
        type: raw
      rocm_windows_env_path:
        description: The environment's folder, in either form. By default rocm-pytorch or rocm-zluda in the Windows
          profile.
        type: raw
      rocm_windows_python:
        description: The python.exe to make a venv from. By default one that is there, else a conda, else Miniforge.
        type: raw
      rocm_windows_hip_installer:
        description: 'For ZLUDA: the HIP SDK''s installer, on a Windows drive and under AMD''s file name. Not used
          if an SDK fits.'
        type: raw
      rocm_windows_hip_consent:
        description: Says that you accept the HIP SDK's licence, and that its installer may replace the display
          driver.
        type: raw
      rocm_windows_rocblas_pack:
        description: 'For ZLUDA: a .7z or .zip on the host with rocBLAS kernels for the card, built for the same
          SDK.'
        type: raw
      rocm_windows_rocblas_sha256:
        description: The checksum of that archive.
        type: raw
      rocm_bootstrap_distro:
        description: The distro, as wsl --list --online names it.
        type: raw
      rocm_bootstrap_user:
        description: The Linux user to create. A new distro always gets one, by default named after the Windows
          user. An existing distro that has only root gets one only if it is named here, and is then stopped once.
        type: raw
      rocm_bootstrap_image:
        description: 'The distro''s .wsl file: its URL, or its path on the Windows host. By default it is downloaded.'
        type: raw
      rocm_bootstrap_image_sha256:
        description: Its checksum. Not needed for the file that would otherwise be downloaded.
        type: raw
      rocm_bootstrap_msi:
        description: 'WSL''s own installer, of the version that would be downloaded from GitHub: its URL, or its
          path on the Windows host.'
        type: raw
      rocm_bootstrap_update:
        description: Update WSL also where the distro is already there. This can stop running distros.
        type: raw
      rocm_bootstrap_restart:
        description: Shut WSL down if .wslconfig has changed since it started. This ends every distro.
        type: raw
      rocm_bootstrap_compact:
        description: Shrink the distro's virtual disk, if 4 GB or more can be won. This ends every distro.
        type: raw
      rocm_uninstall_packages:
        description: Also remove an environment into which you have installed packages yourself. Your own files
          and edits stay.
        type: raw
      rocm_uninstall_all_users:
        description: Undo what setup has done for every user of the host, and then for the system. Their own files
          stay.
        type: raw
      rocm_prune_all:
        description: Empty the wheel cache. Otherwise only what no environment has is removed. Environments keep
          working.
        type: raw
      rocm_freeze_file:
        description: The lock file to write on the controller. With several hosts, each one's name is added to it.
          The name pylock.toml gives that standard format, for other installers.
        type: raw
      rocm_container_engine:
        description: The engine, which must be installed. auto takes Docker if the user may use it, else Podman.
        type: raw
      rocm_container_image:
        description: Another image for the same release, such as a mirror's. By default the matching rocm/pytorch.
        type: raw
      rocm_container_volumes:
        description: Extra mounts, such as /data:/data:ro.
        type: raw
      rocm_container_relax:
        description: 'Options that loosen the isolation: any of ptrace, seccomp_unconfined, selinux_label and host_ipc.'
        type: raw
      rocm_validate_enabled:
        description: Whether to validate the environment.
        type: raw
      rocm_validate_deep:
        description: Also train a small network with mixed precision and DataLoader workers.
        type: raw
      rocm_validate_timeout:
        description: Seconds that validation may take.
        type: raw
  show:
    short_description: Show the plan, whatever its verdict
    description:
      - Show the plan, whatever its verdict.
      - It follows the plan for the host, and so the settings of the other roles too.
    options: *id001
