#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_surplus
short_description: Remove the packages and applications that the settings no longer ask for (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Removes only what setup has installed, and what nothing that stays needs.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.internal
options:
  python:
    description: The environment's interpreter.
    type: path
    required: true
  requirements:
    description: The lines for pip that stay.
    type: list
    elements: str
    default: []
  conda_packages:
    description: The conda packages that stay.
    type: list
    elements: str
    default: []
  apps:
    description: The applications that stay.
    type: list
    elements: str
    default: []
  conda:
    description: The conda, mamba or micromamba. Without it, conda's packages stay.
    type: path
"""

EXAMPLES = r"""
- name: Keep only numpy
  gfxlab.rocm.env_surplus:
    python: ~/course/bin/python
    requirements: [numpy]
"""

RETURN = r""" # """

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._env.surplus import Surplus


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "requirements": {"type": "list", "elements": "str", "default": []},
            "conda_packages": {"type": "list", "elements": "str", "default": []},
            "apps": {"type": "list", "elements": "str", "default": []},
            "conda": {"type": "path"},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    manage(module, Surplus)


if __name__ == "__main__":
    main()
