#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: jupyter_kernel
short_description: Register an environment as a Jupyter kernel that is shown to work
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs a cell through the kernel, and only then writes its C(kernel.json). The environment needs C(ipykernel).
  - For a C(python.exe) on the Windows side of WSL, the kernel is registered for Windows' Jupyter.
  - The file goes into the user's record, for uninstall.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.state
options:
  python:
    description: The environment's interpreter.
    type: path
    required: true
  name:
    description: The kernel's name, of lowercase letters, digits, dots, dashes and underscores.
    type: str
    required: true
  title:
    description: The name that Jupyter shows. By default O(name).
    type: str
  cell:
    description: The code to try.
    type: str
    default: import sys; print(sys.executable)
  for_all:
    description: Register it under C(/usr/local), which needs root.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Register the kernel
  gfxlab.rocm.jupyter_kernel:
    python: "{{ ansible_facts.rocm_plan.env.python }}"
    name: course
"""

RETURN = r"""
path:
  description: The kernel's file.
  returned: with O(state=present)
  type: str
output:
  description: What the cell printed, or null if the kernel was already registered.
  returned: with O(state=present)
  type: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish, manage
from ..module_utils._base.resource import from_options
from ..module_utils._tools.kernel import JupyterKernel
from ..module_utils._uninstall import single


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "name": {"type": "str", "required": True},
            "title": {"type": "str"},
            "cell": {"type": "str", "default": "import sys; print(sys.executable)"},
            "for_all": {"type": "bool", "default": False},
            "user": {"type": "str"},
            "state": STATE_OPTION,
        },
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        finish(module, lambda: single.user_file(from_options(JupyterKernel, module.params), module.check_mode))
    manage(module, JupyterKernel)


if __name__ == "__main__":
    main()
