"""Every setting, with its default and its description. The variable is the field's name after ``rocm_``.

The roles' defaults and argument specs and docs/reference/settings.md are generated from this file: ``./run generate``.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from ...module_utils._catalog.catalog import ORIGINS
from ...module_utils._catalog.windows import WSL_DISTRO
from ...module_utils._formats.lock import Lock
from ...module_utils._probe.runner import FRAMEWORKS
from . import path_values as paths
from .app_values import ADDRESS, APP_NAMES
from .package_values import CONDA_SPECS, LOCK, PIP_LINES, REQUIREMENT_FILES
from .values import (
    APU_MEMORY,
    BOOLEAN,
    COMMAND,
    COUNT,
    DRIVER_VERSION,
    INDEXES,
    MAPPING,
    PROXY,
    PYTHON_VERSION,
    RAW,
    SERVER,
    SHA256,
    SOURCE,
    SPLIT_SIZE,
    TARGETS,
    TEXT,
    TORCH_VERSION,
    VARIABLES,
    VERSION,
    VERSIONS_KEPT,
    WORDS,
    Kind,
    one_of,
)

ROLES = tuple(
    "guard mirror repo driver runtime access wsl conda pytorch packages apps validate tools container "
    "tune rollback uninstall".split()
)
# A role used alone turns these off only if it is given false. So they are not among its defaults, which look the same.
SWITCHES = ("access_everyone", "runtime_paths", "tools_jupyter", "apps_service", "driver_apu_memory")
_STACK = "project repo driver runtime conda pytorch validate container"
_ENV = "conda pytorch packages validate tools"
_DOWNLOADING = "repo driver runtime conda pytorch packages apps container collect windows bootstrap"


def setting(default: Any, kind: Kind, roles: str, description: str) -> Any:
    metadata = {"default": default, "kind": kind, "roles": roles.split(), "description": description}
    return dataclasses.field(default_factory=lambda: default, metadata=metadata)  # pylint: disable=invalid-field-call


# fmt: off
@dataclasses.dataclass(frozen=True)
class Settings:
    version: str = setting(
        "auto", VERSION, _STACK,
        'The ROCm release, in quotes, such as "10.1.0", "7.2" or "6.1.3". It determines the route. auto is 10.1.0 in '
        "WSL and for RX 5000 and RX 6000 cards, and 10.2.0 otherwise. It never downgrades an environment.")
    gfx_targets: tuple[str, ...] = setting(
        (), TARGETS, _STACK,
        "The GPU targets, such as [gfx1100], for hosts where the GPU cannot be seen. By default they are detected.")
    accept_gpus: bool = setting(
        False, BOOLEAN, "setup",
        "Say once that a GPU was removed on purpose. Otherwise a host that has lost one is blocked, and faulty.")
    torch_build: str = setting(
        "rocm", one_of("rocm", "cpu"), _STACK,
        "cpu gives a machine without a usable GPU the same environment with CPU PyTorch.")
    torch_source: str = setting(
        "auto", one_of("auto", *ORIGINS), _STACK,
        "Where the wheels come from: AMD's index, download.pytorch.org, its nightlies, or AMD's legacy folders. auto "
        "takes the first of amd, pytorch and amd_legacy that has the release; WSL never uses pytorch.")
    torch_version: str | None = setting(
        None, TORCH_VERSION, _STACK,
        'The version of torch, in quotes, such as "2.8". By default the newest that the release and the source have.')
    native_route: str = setting(
        "auto", one_of("auto", "wheels", "core_sdk", "legacy_apt", "amdgpu_install", "distro"), _STACK,
        "How to install a system ROCm on native Linux. auto installs none, unless the wheels or the development tools "
        "need one. WSL ignores it.")
    user: str | None = setting(
        None, TEXT, f"runtime access apps container rollback uninstall {_ENV}",
        "Owns the environment; validation runs as this user. By default the connecting user, or the one who called "
        "sudo.")
    env_type: str = setting(
        "conda", one_of("conda", "venv", "existing", "container"), f"{_ENV} runtime access apps",
        "What to create. A venv is made from the system's Python. existing uses the conda environment or venv at "
        "rocm_env_path and creates none. container uses AMD's PyTorch image.")
    env_path: str | None = setting(
        None, paths.PATH, f"{_ENV} runtime access apps container guard rollback freeze uninstall",
        "The environment's folder. By default ~/.conda/envs/rocm-pytorch; ~/.venvs/rocm-pytorch for a venv; "
        "~/rocm-pytorch for a container's launcher. Uninstall then removes only this environment.")
    env_name: str | None = setting(
        None, paths.ENV_NAME, f"{_ENV} runtime access apps container guard rollback freeze uninstall",
        "Takes the place of rocm-pytorch in those paths. With rocm_envs, it picks one of them for any playbook. "
        "Uninstall then removes only this environment.")
    envs: Mapping[str, Any] = setting(
        {}, MAPPING, "setup",
        "Several environments, each a name with its own settings. See docs/guide/environments.md.")
    env_project: str | None = setting(
        None, paths.PATH, f"{_ENV} guard rollback freeze uninstall",
        "The folder of a project on the host, which may be written for CUDA. It gets an environment of its name, with "
        "what its lists ask for. See docs/guide/projects.md.")
    env_clone: str | None = setting(
        None, paths.PATH, "conda pytorch packages",
        "The folder of another environment on the host, whose packages a new one is to start with.")
    lock: Lock | None = setting(
        None, LOCK, "conda pytorch packages",
        "A file on the controller that freeze has written. The environment gets exactly those versions.")
    exact: bool = setting(
        False, BOOLEAN, "setup",
        "Also remove the packages and applications that setup has installed and that the settings no longer ask for. "
        "A rollback brings them back. What you have installed by hand stays.")
    env_guard: bool = setting(True, BOOLEAN, "pytorch", "Keep a later pip or uv pip from replacing the ROCm build.")
    framework: str = setting(
        "pytorch", one_of(*FRAMEWORKS), _ENV,
        "Each gets an environment of its own, such as rocm-tensorflow. none is for applications that need none.")
    apps: tuple[str, ...] = setting(
        (), APP_NAMES, f"apps {_ENV}",
        "Applications to install and check: comfyui, finetune, llama_cpp, llama_factory, ollama, vllm, whisper, yolo, "
        "or your own rows of the catalog. See docs/guide/applications.md.")
    apps_dir: str | None = setting(
        None, paths.PATH, "apps",
        "Holds a folder for each application's models and output, which is never deleted. By default ~/rocm-apps of "
        "the user who starts it.")
    apps_models: tuple[str, ...] = setting(
        (), paths.PATHS, "apps",
        "Folders of models that you already have, from ComfyUI or Stable Diffusion WebUI. ComfyUI reads them too.")
    apps_listen: str = setting(
        "127.0.0.1", ADDRESS, "apps",
        "The address on which applications serve. They have no login, so 0.0.0.0 opens them to the whole network.")
    apps_service: bool = setting(False, BOOLEAN, "apps", "Run ComfyUI as a systemd service, from each boot on.")
    pip_packages: tuple[str, ...] = setting((), PIP_LINES, "packages", "Extra packages from pip.")
    pip_requirements: tuple[str, ...] = setting(
        (), REQUIREMENT_FILES, "packages",
        "Requirements files on the controller, of up to 4 MiB each.")
    pip_adapt: bool = setting(
        False, BOOLEAN, "packages project",
        "Leave out or replace the requirements that need CUDA or another PyTorch, and list them. Without it they "
        "block the host. A requirements file is never edited.")
    project_folder: str | None = setting(
        None, paths.PATH, "project", "For project: the folder on the host that holds a uv project's pyproject.toml.")
    conda_packages: tuple[str, ...] = setting((), CONDA_SPECS, "packages", "Extra packages from conda-forge.")
    build_tools: bool = setting(
        False, BOOLEAN, "packages",
        "Install a C++ compiler, cmake, git and Python's headers, which torch.compile and source packages need.")
    visible_devices: tuple[int, ...] = setting(
        (), INDEXES, "pytorch validate container",
        "The GPUs to use, by the numbers that torch gives them without this setting.")
    max_split_size_mb: int | None = setting(
        None, SPLIT_SIZE, "pytorch validate container",
        "Keeps torch's allocator from splitting larger blocks, against fragmentation.")
    experimental_flash_attention: bool | None = setting(
        None, BOOLEAN, "pytorch validate container",
        "Let torch use fused attention on GPUs where AMD calls it experimental. By default it is on for those, unless "
        "it fails validation. true and false hold whatever validation finds.")
    variables: Mapping[str, str | None] = setting(
        {}, VARIABLES, "pytorch validate container",
        "Any other variables for the environment's processes. A null value unsets one. Not for secrets.")
    class_group: str | None = setting(
        None, TEXT, f"{_ENV} access rollback uninstall",
        "A group, local or from a directory, whose members get the GPU, a shared environment, and a folder for models "
        "that they can all write to. See docs/guide/clusters.md.")
    env_shared: bool = setting(
        False, BOOLEAN, f"{_ENV} rollback uninstall",
        "One environment that all users can read and none can change. It belongs to root and lies in "
        "/opt/rocm-pytorch, unless rocm_user and rocm_env_path say otherwise. Lmod and conda list it.")
    miopen_cache_dir: str | None = setting(
        None, paths.FOLDER, "pytorch",
        "A folder on a local disk that all may write to, in which each user gets a MIOpen cache. "
        "/var/tmp for a shared environment; otherwise the cache stays in the home.")
    upgrade: str = setting(
        "beside", one_of("beside", "in_place"), _ENV,
        "beside builds another torch or Python as a new version, and switches a link once it has passed validation. "
        "in_place needs less disk and keeps added packages, but cannot be rolled back.")
    keep_versions: int = setting(
        2, VERSIONS_KEPT, "pytorch windows",
        "How many versions of the environment an upgrade leaves, with the new one. The plan names those that go.")
    python_version: str | None = setting(
        None, PYTHON_VERSION, _ENV,
        'The Python version, in quotes. By default the one that the environment has, else "3.12" where the wheels '
        "allow.")
    remove_conflicts: bool = setting(
        False, BOOLEAN, "runtime",
        "Remove the packages of a ROCm that conflicts with the planned one. Otherwise they block the host. "
        "Repair then also replaces Python packages that are built for CUDA.")
    check_disk: bool = setting(
        True, BOOLEAN, "runtime conda pytorch container",
        "Block a host with too little disk space. The sizes are estimates; false turns the blocker into a warning.")
    check_servers: bool = setting(
        True, BOOLEAN, "setup windows",
        "Before the first change, ask the servers that the plan needs, and stop if a download would fail.")
    download_timeout: int = setting(
        14400, COUNT, "driver runtime conda pytorch container",
        "Seconds that one download and install may take.")
    catalog_extra: Mapping[str, Any] = setting(
        {}, MAPPING, _STACK,
        "Rows to add to the catalog, or fields to replace, by table and row name. See docs/reference/support.md.")
    report_dir: str | None = setting(
        None, TEXT, "report",
        "A folder on the controller that receives <inventory_hostname>.json. A relative path starts from where "
        "Ansible was started.")
    report_public: bool = setting(
        False, BOOLEAN, "report",
        "Also write the report without names, addresses, serials and credentials, as public-report-<number>.json, "
        "into rocm_report_dir or else the current folder.")
    error_log: str | None = setting(
        None, TEXT, "doctor",
        "For doctor and repair: a text file on the controller with an error to explain, of up to 256 MiB.")
    replay: str | None = setting(
        None, TEXT, "doctor",
        "For plan and doctor: a saved report on the controller, which is read in place of the host.")
    report_validate: bool = setting(
        False, BOOLEAN, "audit",
        "For the playbook report: also validate each host that is not in use, and compare the cards' speed.")
    report_strict: bool = setting(
        False, BOOLEAN, "audit",
        "For the playbook report: fail hosts that are unreachable, blocked or faulty, or that have drifted.")
    when_busy: str = setting(
        "skip", one_of("skip", "wait", "proceed"), "guard",
        "What to do with a host whose GPU or environment is in use. Another run of ours is never proceeded past.")
    busy_timeout: int = setting(14400, COUNT, "guard", "Seconds to wait for such a host, before it is skipped.")
    break_lock: bool = setting(False, BOOLEAN, "guard", "Take a host over from a run that has died elsewhere.")
    guard_as_root: bool = setting(
        False, BOOLEAN, "guard",
        "Look for jobs as root, which shows all that other users run. Setup does so whenever it needs root anyway.")
    canary: bool | None = setting(
        None, BOOLEAN, "setup",
        "For a host: true sets it up first, and the others only once it has passed validation; false for all turns "
        "that off. By default the first host of each kind that has changes to make is a canary for its kind.")
    tasks_before: str | None = setting(
        None, TEXT, "setup",
        "A file of tasks on the controller, which setup runs for each host before its turn, as to drain a node. If one "
        "fails, the host is not changed.")
    tasks_after: str | None = setting(
        None, TEXT, "setup",
        "The same after its turn, however that has ended; rocm_run_result.outcome tells how.")

    proxy: str | None = setting(
        None, PROXY, _DOWNLOADING,
        "An HTTP proxy for all downloads, such as http://name:password@proxy:3128. It is neither logged nor stored. "
        "By default the connecting user's https_proxy.")
    no_proxy: tuple[str, ...] = setting(
        (), WORDS, _DOWNLOADING,
        "Hosts and domains to reach without it. By default that user's no_proxy.")
    ca_file: str | None = setting(
        None, TEXT, _DOWNLOADING,
        "A PEM file on the controller with certificates to trust for those downloads, beside the system's.")
    bundle: str | None = setting(
        None, SOURCE, "runtime conda pytorch",
        "Install from what collect has gathered, and from no other server: its URL, or its folder on the host.")
    bundle_sha256: str | None = setting(
        None, SHA256, "runtime conda pytorch",
        "The checksum of that bundle's manifest, as collect shows it.")
    bundle_dir: str | None = setting(
        None, TEXT, "collect",
        "The folder on the controller that collect fills. By default rocm-bundle in the current folder.")

    mirror_preset: str = setting(
        "none", one_of("none", "tuna", "aliyun"), "bootstrap mirror conda pytorch",
        "Mirrors in China, for apt, Miniforge, conda-forge, general Python packages and Hugging Face.")
    mirror_apt: str | None = setting(
        None, SERVER, "mirror",
        "A server with the folders ubuntu, debian and debian-security, for the distribution's apt sources.")
    mirror_conda: str | None = setting(None, SERVER, "conda pytorch", "The URL of a mirror of the channel conda-forge.")
    mirror_pip: str | None = setting(
        None, SERVER, "pytorch",
        "A general Python index, for further packages and uv. It never supplies the ROCm build.")
    mirror_rocm: str | None = setting(
        None, SERVER, "repo driver runtime",
        "Takes the place of https://<server> in the URLs of AMD's apt repositories, keys and installers.")
    mirror_torch: str | None = setting(None, SERVER, "pytorch", "The same for the ROCm wheels.")
    mirror_github: str | None = setting(
        None, SERVER, "bootstrap runtime conda apps",
        "The same for Miniforge, the WSL bridge, WSL's installer, applications' archives, and a project's clone.")

    driver_dkms: bool = setting(
        False, BOOLEAN, "driver",
        "Install AMD's DKMS driver in place of the distribution's, upgrade it with the release, and build it for new "
        "kernels. Never on an APU, in WSL or in a container.")
    driver_version: str | None = setting(
        None, DRIVER_VERSION, "driver",
        'Pins that driver, in quotes, such as "31.50". By default it follows the release, and is never downgraded.')
    driver_key_enrolled: bool = setting(
        False, BOOLEAN, "driver",
        "Says that the key with which DKMS signs modules is enrolled, so that Secure Boot is no obstacle.")
    driver_reboot: bool = setting(
        False, BOOLEAN, "driver",
        "Reboot when a new driver needs it, and go on. The machine that Ansible runs on is never rebooted.")
    driver_apu_memory: str | None = setting(
        None, APU_MEMORY, "driver",
        "How much of the machine's memory an APU may use after the next reboot, such as 96GB or 75%. At most 90%. "
        "The kernel's own limit is half.")

    tune_command: tuple[str, ...] = setting(
        (), COMMAND, "tune",
        "For tune: a program on the host to time in place of our workloads, as a list of words. It runs many times.")
    tune_timeout: int = setting(1800, COUNT, "tune", "Seconds that tune may take for each environment.")

    runtime_dev_tools: bool = setting(
        False, BOOLEAN, "repo runtime",
        "Also install the compiler hipcc and the headers. On native Linux this brings a system ROCm.")
    runtime_paths: bool = setting(
        False, BOOLEAN, "runtime",
        "Set ROCM_PATH, PATH and the loader path for all users, where a system ROCm from AMD is installed.")
    runtime_usecases: tuple[str, ...] = setting(
        ("rocm",), WORDS, "runtime",
        "The use cases for amdgpu-install on native Linux.")

    access_users: tuple[str, ...] = setting(
        (), WORDS, "access",
        "Other users and service accounts that are to use the GPU. One without an account is passed over.")
    access_udev_group: str | None = setting(
        None, TEXT, "access",
        "Give the GPU to this group with a udev rule, in place of render. For users from a directory such as LDAP.")
    access_everyone: bool = setting(False, BOOLEAN, "access", "Open the GPU to every user with a udev rule.")
    access_groups: str = setting(
        "auto", one_of("auto", "always", "never"), "access",
        "When to add local users to video and render. auto does so where the device files need it, which in WSL "
        "they normally do not.")

    conda_executable: str | None = setting(
        None, paths.PATH, "conda pytorch",
        "The conda, mamba or micromamba to use. By default one that is already there, else a new one.")
    conda_distribution: str = setting(
        "miniforge", one_of("miniforge", "miniconda"), "conda pytorch",
        "What to install into the user's home if there is no conda. miniforge uses conda-forge only; miniconda takes "
        "Python from Anaconda's channel and needs rocm_conda_accept_terms.")
    conda_accept_terms: bool = setting(
        False, BOOLEAN, "conda pytorch",
        "Says that you have read and accept Anaconda's licence and terms of service for Miniconda and its channel.")

    wsl_memory: Any = setting(None, RAW, "wsl", "The memory of WSL's virtual machine, such as 16GB.")
    wsl_processors: Any = setting(None, RAW, "wsl", "The number of its logical processors.")
    wsl_swap: Any = setting(None, RAW, "wsl", "Its swap space, such as 8GB; 0 for none.")
    wsl_swap_file: Any = setting(None, RAW, "wsl", "The Windows path of the swap file, with single backslashes.")
    wsl_networking_mode: Any = setting(None, RAW, "wsl", "Its networkingMode, such as nat or mirrored.")
    wsl_config: Mapping[str, Any] = setting(
        {}, MAPPING, "wsl",
        "Any other keys of .wslconfig, by section. A null value removes the key.")
    wsl_auto_size: bool = setting(
        False, BOOLEAN, "wsl",
        "Give WSL all but two logical processors, and all but a quarter of the memory or 4 GB, whichever is more. "
        "Values that the file already has stay.")
    wsl_config_path: str | None = setting(
        None, paths.PATH, "wsl",
        "The Linux path of .wslconfig. By default Windows is asked for the profile folder.")
    wsl_distro_config: Mapping[str, Any] = setting({}, MAPPING, "wsl", "Keys of /etc/wsl.conf, by section.")

    tools_jupyter: bool = setting(
        False, BOOLEAN, "packages tools",
        "Install JupyterLab and ipykernel, run a cell, and register the kernel under the environment's name.")
    tools_vscode_folders: tuple[str, ...] = setting(
        (), paths.PATHS, "tools",
        "Project folders on the host whose .vscode/settings.json is to name the interpreter.")
    tools_shell_files: tuple[str, ...] = setting(
        (), paths.PATHS, "tools",
        "Start-up files, such as ~/.bashrc, in which a marked block is to activate the environment.")
    tools_folders: tuple[str, ...] = setting(
        (), paths.PATHS, "tools",
        "Folders to create, such as ~/data and ~/models.")
    windows_route: str = setting(
        "auto", one_of("auto", "wheels", "zluda"), "windows",
        "AMD's PyTorch for Windows, or ZLUDA with the HIP SDK. auto takes ZLUDA only where it is already set up.")
    windows_env_path: str | None = setting(
        None, paths.WINDOWS_PATH, "windows",
        "The environment's folder, in either form. By default rocm-pytorch or rocm-zluda in the Windows profile.")
    windows_python: str | None = setting(
        None, paths.WINDOWS_PATH, "windows",
        "The python.exe to make a venv from. By default one that is there, else a conda, else Miniforge.")
    windows_hip_installer: str | None = setting(
        None, paths.WINDOWS_PATH, "windows",
        "For ZLUDA: the HIP SDK's installer, on a Windows drive and under AMD's file name. Not used if an SDK fits.")
    windows_hip_consent: bool = setting(
        False, BOOLEAN, "windows",
        "Says that you accept the HIP SDK's licence, and that its installer may replace the display driver.")
    windows_rocblas_pack: str | None = setting(
        None, paths.WINDOWS_PATH, "windows",
        "For ZLUDA: a .7z or .zip on the host with rocBLAS kernels for the card, built for the same SDK.")
    windows_rocblas_sha256: str | None = setting(None, SHA256, "windows", "The checksum of that archive.")
    bootstrap_distro: str = setting(WSL_DISTRO, TEXT, "bootstrap", "The distro, as wsl --list --online names it.")
    bootstrap_user: str | None = setting(
        None, TEXT, "bootstrap",
        "The Linux user to create. A new distro always gets one, by default named after the Windows user. An existing "
        "distro that has only root gets one only if it is named here, and is then stopped once.")
    bootstrap_image: str | None = setting(
        None, TEXT, "bootstrap",
        "The distro's .wsl file: its URL, or its path on the Windows host. By default it is downloaded.")
    bootstrap_image_sha256: str | None = setting(
        None, SHA256, "bootstrap",
        "Its checksum. Not needed for the file that would otherwise be downloaded.")
    bootstrap_msi: str | None = setting(
        None, TEXT, "bootstrap",
        "WSL's own installer, of the version that would be downloaded from GitHub: its URL, or its path on the Windows "
        "host.")
    bootstrap_update: bool = setting(
        False, BOOLEAN, "bootstrap",
        "Update WSL also where the distro is already there. This can stop running distros.")
    bootstrap_restart: bool = setting(
        False, BOOLEAN, "bootstrap",
        "Shut WSL down if .wslconfig has changed since it started. This ends every distro.")
    bootstrap_compact: bool = setting(
        False, BOOLEAN, "bootstrap",
        "Shrink the distro's virtual disk, if 4 GB or more can be won. This ends every distro.")
    uninstall_packages: bool = setting(
        False, BOOLEAN, "uninstall",
        "Also remove an environment into which you have installed packages yourself. Your own files and edits stay.")
    uninstall_all_users: bool = setting(
        False, BOOLEAN, "uninstall",
        "Undo what setup has done for every user of the host, and then for the system. Their own files stay.")
    prune_all: bool = setting(
        False, BOOLEAN, "prune",
        "Empty the wheel cache. Otherwise only what no environment has is removed. Environments keep working.")
    freeze_file: str = setting(
        "rocm-lock.json", TEXT, "freeze",
        "The lock file to write on the controller. With several hosts, each one's name is added to it. "
        "The name pylock.toml gives that standard format, for other installers.")
    container_engine: str = setting(
        "auto", one_of("auto", "docker", "podman"), "container",
        "The engine, which must be installed. auto takes Docker if the user may use it, else Podman.")
    container_image: str | None = setting(
        None, TEXT, "container",
        "Another image for the same release, such as a mirror's. By default the matching rocm/pytorch.")
    container_volumes: tuple[str, ...] = setting(
        (), paths.VOLUMES, "container",
        "Extra mounts, such as /data:/data:ro.")
    container_relax: tuple[str, ...] = setting(
        (), WORDS, "container",
        "Options that loosen the isolation: any of ptrace, seccomp_unconfined, selinux_label and host_ipc.")

    validate_enabled: bool = setting(True, BOOLEAN, "validate container", "Whether to validate the environment.")
    validate_deep: bool = setting(
        False, BOOLEAN, "validate container",
        "Also train a small network with mixed precision and DataLoader workers.")
    validate_timeout: int = setting(900, COUNT, "validate container", "Seconds that validation may take.")
# fmt: on


NAMES = {f"rocm_{field.name}": field for field in dataclasses.fields(Settings)}
CONTROLLER_INPUTS = ("rocm_error_log", "rocm_replay", "rocm_ca_file", "rocm_tasks_before", "rocm_tasks_after")
CONTROLLER_PATHS = (*CONTROLLER_INPUTS, "rocm_report_dir", "rocm_bundle_dir", "rocm_freeze_file")


def has_role_default(name: str) -> bool:
    """Tell whether the setting is in a role's defaults, which is so if it is named after that role."""
    return name.split("_")[1] in (*ROLES, "windows", "bootstrap", "freeze", "prune", "report") and name.count("_") > 1
