#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: windows_zluda
short_description: Run a Windows environment's CUDA build of PyTorch through ZLUDA
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Installs ZLUDA into the environment, and replaces five of torch's libraries with its own, with backups. That is done
    again whenever pip has undone it. The interpreter then loads ZLUDA with torch, and turns off what it cannot run.
  - Sets E(HIP_PATH) and adds to E(Path), for the Windows user. These and a rocBLAS pack go into the record.
  - Runs in WSL and reaches Windows through interop. Paths are those of Linux. It has not been run on Windows.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.network
options:
  python:
    description: The environment's C(python.exe).
    type: path
    required: true
  sdk:
    description: The HIP SDK's folder.
    type: path
    required: true
  url:
    description: The zip file of the ZLUDA that fits it.
    type: str
    required: true
  sha256:
    description: Its checksum, if one is known.
    type: str
    default: ""
  rocblas_pack:
    description: Kernels to replace the SDK's, with a backup. Windows may ask for an administrator's consent.
    type: dict
    suboptions:
      path:
        description: A zip file; or a 7z, which needs C(bsdtar).
        type: path
        required: true
      sha256:
        description: Its checksum.
        type: str
        required: true
      targets:
        description: The GPUs that it must have kernels for.
        type: list
        elements: str
        required: true
"""

EXAMPLES = r"""
- name: Swap the libraries again
  gfxlab.rocm.windows_zluda:
    python: /mnt/d/course/Scripts/python.exe
    sdk: /mnt/c/Program Files/AMD/ROCm/6.4
    url: "{{ zluda_url }}"
"""

RETURN = r"""
steps:
  description: What was done, in words.
  returned: success
  type: list
  elements: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._windows.zluda import Zluda


def main() -> None:
    pack = {
        "path": {"type": "path", "required": True},
        "sha256": {"type": "str", "required": True},
        "targets": {"type": "list", "elements": "str", "required": True},
    }
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "sdk": {"type": "path", "required": True},
            "url": {"type": "str", "required": True},
            "sha256": {"type": "str", "default": ""},
            "rocblas_pack": {"type": "dict", "options": pack},
            "network": NETWORK_OPTION,
        },
        supports_check_mode=True,
    )
    manage(module, Zluda)


if __name__ == "__main__":
    main()
