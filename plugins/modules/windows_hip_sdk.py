#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: windows_hip_sdk
short_description: Install AMD's HIP SDK on the Windows side of WSL
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs an installer that you supply, as an administrator; Windows asks for consent. B(It also replaces the display
    driver.) Using this module says that you accept AMD's licence. It does not reboot.
  - Runs in WSL and reaches Windows through interop. Paths are those of Linux. It has not been run on Windows.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.timeout
options:
  path:
    description: The folder in which the SDK lands. Nothing is done if it is there.
    type: path
    required: true
  installer:
    description: The installer, on a Windows drive. Its log is written beside it.
    type: path
    required: true
  sha256:
    description: Its checksum, if one is known.
    type: str
    default: ""
"""

EXAMPLES = r"""
- name: Install HIP SDK 6.4
  gfxlab.rocm.windows_hip_sdk:
    path: /mnt/c/Program Files/AMD/ROCm/6.4
    installer: /mnt/d/AMD-Software-PRO-Edition-25.Q3-Win10-Win11-For-HIP.exe
"""

RETURN = ""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._windows.hip_sdk import ensure_sdk


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "installer": {"type": "path", "required": True},
            "sha256": {"type": "str", "default": ""},
            "timeout": {"type": "int", "default": 14400},
        },
        supports_check_mode=True,
    )
    options = {**module.params, **{name: Path(module.params[name]) for name in ("path", "installer")}}
    finish(module, partial(ensure_sdk, **options, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
