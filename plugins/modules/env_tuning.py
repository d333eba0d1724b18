#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_tuning
short_description: Keep variables that were chosen by measuring (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Adds the variables to an environment, and notes what they were measured for. Setup keeps them while that stays.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The environment's folder.
    type: path
    required: true
  subject:
    description: The build and the cards, as the plan names them.
    type: str
    required: true
  variables:
    description: The variables to add to those that were chosen earlier for this subject.
    type: dict
    required: true
  attention_failure:
    description: What validation has seen, if these variables turn fused attention off for that reason.
    type: str
"""

EXAMPLES = r"""
- name: Keep what has been measured
  gfxlab.rocm.env_tuning:
    path: ~/.conda/envs/rocm-pytorch
    subject: torch 2.13.0+rocm10.1.0 on Radeon RX 7800 XT
    variables:
      MIOPEN_FIND_MODE: FAST
"""

RETURN = ""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._env.tuning import Tuning


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "subject": {"type": "str", "required": True},
            "variables": {"type": "dict", "required": True},
            "attention_failure": {"type": "str"},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    manage(module, Tuning, variables={name: str(value) for name, value in module.params["variables"].items()})


if __name__ == "__main__":
    main()
