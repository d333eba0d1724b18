#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: conda_env
short_description: Create a conda environment, or add packages to one
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Works with conda, mamba and micromamba, and starts none of them when the environment already has the packages.
  - Only O(channels) are used, whatever the user's configuration lists.
  - Plain version numbers are compared without conda. For any other spec conda runs once, and its choice is remembered.
  - Refuses a folder that is not empty and is not a conda environment.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
  - gfxlab.rocm._downloads.checksums
options:
  path:
    description: The environment's folder.
    type: path
    required: true
  executable:
    description: The conda, mamba or micromamba to use.
    type: path
  packages:
    description: Packages that must be there, like V(python=3.12), V(numpy>=1.26,<2) or V(conda-forge::jpeg=9e).
    type: list
    elements: str
    default: []
  absent:
    description: Names of packages to remove. Packages that depend on them stay.
    type: list
    elements: str
    default: []
  extra:
    description:
      - Marks O(packages) as additions to a PyTorch environment. They may then not bring conda's PyTorch in place of a
        ROCm build, and uninstall removes them with the environment.
    type: bool
    default: false
  channels:
    description: The channels to install from.
    type: list
    elements: str
    default: [conda-forge]
  accept_terms:
    description: Says that you accept Anaconda's terms of service, which its channel V(defaults) requires.
    type: bool
    default: false
  state:
    description:
      - V(absent) removes the whole environment, and keeps the files that no package has brought.
      - It fails if a program runs there, or if the environment has other packages than O(packages) and ours.
      - To remove only some packages, use O(absent).
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Create an environment
  gfxlab.rocm.conda_env:
    path: ~/.conda/envs/course
    executable: ~/miniforge3/bin/conda
    packages: [python=3.12, pip]
"""

RETURN = r"""
python:
  description: The path of the environment's interpreter.
  returned: with O(state=present)
  type: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish, manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._env.conda import CondaEnv
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle
from ..module_utils._uninstall import single


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "executable": {"type": "path"},
            "packages": {"type": "list", "elements": "str", "default": []},
            "absent": {"type": "list", "elements": "str", "default": []},
            "extra": {"type": "bool", "default": False},
            "channels": {"type": "list", "elements": "str", "default": ["conda-forge"]},
            "accept_terms": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "state": STATE_OPTION,
            "network": NETWORK_OPTION,
            "bundle": BUNDLE_OPTION,
            "checksums": {"type": "dict", "default": {}},
            "progress_file": PROGRESS_OPTION,
        },
        required_if=[("state", "present", ["executable"])],
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        finish(module, lambda: single.environment(module.params["path"], module.params["packages"], module.check_mode))
    manage(module, CondaEnv, bundle=Bundle.from_option(module.params["bundle"]))


if __name__ == "__main__":
    main()
