#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: windows_env
short_description: Create a Python environment on the Windows side of WSL
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Makes a venv from a Windows Python, or else a conda environment, and sets variables for its interpreter.
  - Runs in WSL and reaches Windows through interop. Paths are those of Linux. It has not been run on Windows.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
options:
  path:
    description: The environment's folder, on a Windows drive.
    type: path
    required: true
  python:
    description: The C(python.exe) to make a venv from.
    type: path
  conda:
    description: The C(conda.exe) to use without O(python).
    type: path
  installer:
    description: Miniforge's installer, for an O(conda) that is not there yet.
    type: dict
    suboptions:
      url:
        description: Its address.
        type: str
        required: true
      sha256:
        description: Its checksum.
        type: str
        required: true
  python_version:
    description: The version for conda to install.
    type: str
    default: "3.12"
  channel:
    description: The channel for that.
    type: str
    default: conda-forge
  variables:
    description: Variables that the interpreter sets as it starts. A null value unsets one.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Make a venv on drive D
  gfxlab.rocm.windows_env:
    path: /mnt/d/course
    python: /mnt/c/Program Files/Python312/python.exe
"""

RETURN = ""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._windows.environment import WindowsEnv


def main() -> None:
    required = {"type": "str", "required": True}
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "python": {"type": "path"},
            "conda": {"type": "path"},
            "installer": {"type": "dict", "options": {"url": required, "sha256": required}},
            "python_version": {"type": "str", "default": "3.12"},
            "channel": {"type": "str", "default": "conda-forge"},
            "variables": {"type": "dict", "default": {}},
            "timeout": {"type": "int", "default": 14400},
            "network": NETWORK_OPTION,
        },
        supports_check_mode=True,
    )
    manage(module, WindowsEnv)


if __name__ == "__main__":
    main()
