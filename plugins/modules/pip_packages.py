#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: pip_packages
short_description: Add packages to an environment, and keep its ROCm build
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Installs under constraints that pin the ROCm packages. If a package needs another torch, the task fails and nothing
    is changed.
  - It uses uv and the wheel cache as M(gfxlab.rocm.torch_wheels) does. With a line that only pip can install, such as
    an editable one, pip installs all.
  - Unlike M(ansible.builtin.pip), it uses no network in check mode or when the requirements are met.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
  - gfxlab.rocm._downloads.checksums
options:
  python:
    description: The environment's interpreter.
    type: path
    required: true
  requirements:
    description:
      - The lines of a requirements file. Options such as C(--extra-index-url) are allowed, but no relative paths.
      - An editable repository is cloned into the environment's C(src), and is not touched again.
    type: list
    elements: str
    required: true
  constraints:
    description: Further constraints.
    type: list
    elements: str
    default: []
  index_url:
    description: The index to use. By default those of the user's pip settings.
    type: str
  general_index_url:
    description: The index that has uv. By default O(index_url) if O(keep_build) is on, else that of pip's settings.
    type: str
  dependencies:
    description: Whether to install dependencies. A lock file already lists them.
    type: bool
    default: true
  isolated:
    description: Whether to build a source package apart. Turn it off for one whose build needs the installed torch.
    type: bool
    default: true
    version_added: 0.3.0
  keep_build:
    description: Whether to pin the ROCm packages. Turn it off to install others.
    type: bool
    default: true
  state:
    description:
      - V(absent) removes the packages that O(requirements) names, without their dependencies.
      - One that somebody else has installed, or that another package needs, stays, and the task fails.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Add two packages
  gfxlab.rocm.pip_packages:
    python: "{{ ansible_facts.rocm_plan.env.python }}"
    requirements: [transformers, tensorboard>=2.16]
"""

RETURN = r"""
versions:
  description: The installed version of each package that O(requirements) names. One that is missing has no key.
  returned: success
  type: dict
  sample: {timm: 1.0.22}
  version_added: 0.3.0
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._env.packages import PipPackages
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle
from ..module_utils._uninstall import single


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "requirements": {"type": "list", "elements": "str", "required": True},
            "constraints": {"type": "list", "elements": "str", "default": []},
            "index_url": {"type": "str"},
            "dependencies": {"type": "bool", "default": True},
            "isolated": {"type": "bool", "default": True},
            "keep_build": {"type": "bool", "default": True},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "state": STATE_OPTION,
            "network": NETWORK_OPTION,
            "general_index_url": {"type": "str"},
            "bundle": BUNDLE_OPTION,
            "checksums": {"type": "dict", "default": {}},
            "progress_file": PROGRESS_OPTION,
        },
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        manage(module, single.UnwantedPackages)
    manage(module, PipPackages, bundle=Bundle.from_option(module.params["bundle"]))


if __name__ == "__main__":
    main()
