#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_kit
short_description: Add the pin guard and the command rocm-check to an environment
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - The pin guard pins the installed ROCm packages to their current versions. pip then keeps them or fails, activated
    or not. So does C(uv pip) after activation; without it, it is refused with the reason.
    C(uv sync) and C(uv run) ignore the pins, and are refused unless the project asks for a ROCm build.
  - C(rocm-check) runs the probe of M(gfxlab.rocm.hip_validate) without Ansible, and prints a table.
  - All files are inside the environment, which may be on the Windows side of WSL.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.expected
  - gfxlab.rocm._common.user
options:
  path:
    description: The environment's folder.
    type: path
    required: true
  guard:
    description: Whether to add the pin guard.
    type: bool
    default: true
  constraints:
    description: Further constraints for the pin guard, such as V(numpy<2).
    type: list
    elements: str
    default: []
  device:
    description: What C(rocm-check) checks by default.
    type: str
    choices: [gpu, cpu]
    default: gpu
  framework:
    description: The framework that C(rocm-check) checks by default.
    type: str
    choices: [pytorch, tensorflow, onnxruntime, jax, none]
    default: pytorch
  state:
    description:
      - V(absent) removes the pin guard and the commands.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Add the pin guard to an environment that was made manually
  gfxlab.rocm.env_kit:
    path: ~/course
"""

RETURN = r"""
held:
  description: The pin guard's constraints.
  returned: success
  type: list
  elements: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, manage
from ..module_utils._env.kit import Kit
from ..module_utils._env.validation import EXPECTED_OPTION
from ..module_utils._probe.runner import FRAMEWORKS


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "guard": {"type": "bool", "default": True},
            "constraints": {"type": "list", "elements": "str", "default": []},
            "device": {"type": "str", "choices": ["gpu", "cpu"], "default": "gpu"},
            "framework": {"type": "str", "choices": list(FRAMEWORKS), "default": "pytorch"},
            "expected": EXPECTED_OPTION,
            "user": {"type": "str"},
            "state": STATE_OPTION,
        },
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        manage(module, Kit, guard=False, device=None, expected=None)
    manage(module, Kit)


if __name__ == "__main__":
    main()
