"""Documentation that the modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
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
attributes:
  check_mode:
    description: Changes nothing, and so works alike in check mode.
    support: full
  diff_mode:
    description: Has no changes to show.
    support: none
  idempotent:
    description: Never reports a change.
    support: full
"""

    USER = r"""
options:
  user:
    description:
      - Do the work as this user, with the groups that a new login would have.
      - Unless the task already runs as this user, it needs C(become) to root.
    type: str
"""

    TIMEOUT = r"""
options:
  timeout:
    description: Seconds that one installer command may take.
    type: int
    default: 14400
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
  kernel_packages:
    description: Ask apt whether it offers the headers of the installed kernels. This takes about a second.
    type: bool
    default: false
  env_path:
    description: The Python environment to describe. C(~) and relative paths start from the home of O(user).
    type: str
    default: ~/.conda/envs/rocm-pytorch
  conda_executable:
    description: The conda, mamba or micromamba to describe. By default the usual places are searched.
    type: str
  timeout:
    description: Seconds that each outside call (PowerShell, libdxcore, C(rocminfo)) may take.
    type: int
    default: 20
"""
