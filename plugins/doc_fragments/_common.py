"""Documentation that the modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
requirements:
  - Python 3.10 or later
attributes:
  check_mode:
    description: Can run in check mode, and then reports what it would change.
    support: full
  diff_mode:
    description: Shows what has changed, or would change, in diff mode.
    support: full
  idempotent:
    description: A second run with the same options changes nothing.
    support: full
"""

    READ_ONLY = r"""
options: {}
requirements:
  - Python 3.10 or later
attributes:
  check_mode:
    description: Changes nothing, and so works the same in check mode.
    support: full
  diff_mode:
    description: Has no changes to show.
    support: none
  idempotent:
    description: Never reports a change.
    support: full
"""

    INTERNAL = r"""
options: {}
notes:
  - This module only serves the collection's roles and playbooks. Use those instead.
"""

    USER = r"""
options:
  user:
    description:
      - Do the work as this user, with the groups that a new login would have.
      - Unless the task already runs as this user, it needs C(become) to root.
    type: str
"""

    STATE = r"""
options:
  state:
    description:
      - V(absent) puts back what the file held before this module wrote it. If it was edited since, the task fails.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

    TIMEOUT = r"""
options:
  timeout:
    description: Seconds that one installer command may take.
    type: int
    default: 14400
"""

    NETWORK = r"""
options:
  network:
    description: How to reach servers, for this task only. By default the host's own settings apply.
    type: dict
    suboptions:
      proxy:
        description: The URL of an HTTP proxy. It may hold a password, and is not logged.
        type: str
      inherited:
        description:
          - The connecting user's proxy variables, which sudo drops. They apply where there is no other proxy.
          - They are filled in for a task with C(become). Leave this out.
        type: dict
      no_proxy:
        description: Hosts and domains to reach directly.
        type: list
        elements: str
        default: []
      ca_certificate:
        description: Certificates to trust beside the system's, as PEM text.
        type: str
"""

    BUNDLE = r"""
options:
  bundle:
    description: Take the files from what the playbook C(collect) has gathered, and from no other server.
    type: dict
    suboptions:
      source:
        description: The bundle's URL, or its folder on the host.
        type: str
        required: true
      sha256:
        description: The checksum of its manifest.
        type: str
        default: ""
      set:
        description: The name of the set of files in the manifest.
        type: str
        required: true
"""

    QUERY = r"""
options:
  user:
    description: The user to describe. By default the connecting user, or the one who called sudo.
    type: str
  other_users:
    description: Further users to describe.
    type: list
    elements: str
    default: []
  group:
    description: A group to describe.
    type: str
  system_packages:
    description: More system packages to look for, beside those that ROCm and the built-in applications need.
    type: list
    elements: str
    default: []
  kernel_packages:
    description: Ask apt or dnf whether it offers the headers of the installed kernels. This takes about a second.
    type: bool
    default: false
  shared:
    description: The environment is for all users, so a conda in the home of O(user) does not count.
    type: bool
    default: false
  env_path:
    description: The Python environment to describe. C(~) and relative paths start from the home of O(user).
    type: str
    default: ~/.conda/envs/rocm-pytorch
  other_env_paths:
    description: Further environments to describe, in C(other_envs).
    type: list
    elements: str
    default: []
  lock_paths:
    description: Environments of which to list every package, in C(locks).
    type: list
    elements: str
    default: []
  windows_env_path:
    description: In WSL, an environment on the Windows side to describe, beside the usual ones.
    type: str
  windows_python:
    description: The C(python.exe) to describe. By default the usual places are searched.
    type: str
  conda_executable:
    description: The conda, mamba or micromamba to describe. By default the usual places are searched.
    type: str
  timeout:
    description: Seconds that each outside call (PowerShell, libdxcore, C(rocminfo)) may take.
    type: int
    default: 20
"""

    EXPECTED = r"""
options:
  expected:
    description:
      - What was planned. Validation fails for another build, and for a GPU that is missing or of another kind.
      - M(gfxlab.rocm.env_kit) stores it in the environment. M(gfxlab.rocm.hip_validate) takes each part that is left
        out from there.
    type: dict
    suboptions:
      build:
        description: The kind of build.
        type: str
        choices: [rocm, zluda, cpu]
      version:
        description: torch's version, such as V(2.15.0+rocm10.2.0).
        type: str
      torchvision:
        description: Whether torchvision must be there. If not, its checks are skipped where it is not installed.
        type: bool
      audio:
        description: Whether torchaudio must load and save files. If not, its check is skipped where that fails.
        type: bool
      requirements:
        description: The user's lines that limit versions, such as V(numpy<2). A failed application names them.
        type: list
        elements: str
      gpus:
        description: The GPUs that must be seen, unless O(expected.variables) hides them.
        type: list
        elements: dict
        suboptions:
          gfx:
            description: Its target. By default any of O(expected.targets).
            type: str
          name:
            description: Its name in messages.
            type: str
          index:
            description: Its number in C(ROCR_VISIBLE_DEVICES), if that is known.
            type: int
      targets:
        description: The planned targets. Without O(expected.gpus), one GPU of them must be seen.
        type: list
        elements: str
      variables:
        description:
          - The variables that hide GPUs or override their target on purpose. This does not set them.
          - For M(gfxlab.rocm.hip_validate), its option C(variables) is the default.
        type: dict
      project:
        description: What setup has chosen for a project, whose imports are then tried. Its keys are not public.
        type: dict
      attention_failure:
        description: Why setup has turned fused attention off, for the warning that is given if it is off.
        type: str
        version_added: 0.3.0
      apps:
        description: The applications to check, once the framework has passed.
        type: list
        elements: dict
        suboptions:
          name:
            description: Its name in C(rocm_apps).
            type: str
            required: true
          title:
            description: Its name in messages.
            type: str
            required: true
          release:
            description: The newer release that an update has chosen.
            type: dict
          check:
            description: The name of a built-in check, or Python code.
            type: str
            required: true
          start:
            description: The command that starts it.
            type: str
            required: true
"""
