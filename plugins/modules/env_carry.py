#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_carry
short_description: Bring the user's own packages into another version of an environment (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Copies the packages that were installed by hand, with what they need, and loose files in C(site-packages).
  - A package that was compiled for another Python or PyTorch is installed again, at the same version.
  - A package that cannot come is named. The task does not fail for it.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
options:
  path:
    description: The environment, which leads to its current version.
    type: path
    required: true
  version:
    description: The number of the version that is to become current.
    type: str
    required: true
  conda:
    description: The conda, mamba or micromamba for the user's conda packages.
    type: str
  channels:
    description: Its channels. Each package's own is added.
    type: list
    elements: str
    default: [conda-forge]
  index_url:
    description: The index to use. By default those of the user's pip settings.
    type: str
"""

EXAMPLES = r"""
- name: Bring the user's packages along
  gfxlab.rocm.env_carry:
    path: ~/.conda/envs/rocm-pytorch
    version: "2"
"""

RETURN = r"""
lines:
  description: Sentences that say what has come along, and what cannot.
  returned: success
  type: list
  elements: str
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._env.carry import Carry
from ..module_utils._observe.env import versions


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "version": {"type": "str", "required": True},
            "conda": {"type": "str"},
            "channels": {"type": "list", "elements": "str", "default": ["conda-forge"]},
            "index_url": {"type": "str"},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "network": NETWORK_OPTION,
        },
        supports_check_mode=True,
    )

    def carry() -> dict[str, Any]:
        path = Path(module.params["path"])
        old, new = path.resolve(), (versions.store(path) / module.params["version"]).resolve()
        options = {name: module.params[name] for name in ("conda", "channels", "index_url", "timeout")}
        return Carry(old, new, **options).ensure(check_mode=module.check_mode)

    finish(module, carry)


if __name__ == "__main__":
    main()
