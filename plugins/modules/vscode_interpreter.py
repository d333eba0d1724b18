#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: vscode_interpreter
short_description: Point a project's VS Code settings at an interpreter
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Sets C(python.defaultInterpreterPath) in C(.vscode/settings.json). Comments and all other text stay as they are.
  - The file is backed up, and goes into the user's record, for uninstall.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.state
options:
  folder:
    description: The project's folder. It is created if missing.
    type: path
    required: true
  python:
    description: The interpreter.
    type: path
"""

EXAMPLES = r"""
- name: Open the course in the right environment
  gfxlab.rocm.vscode_interpreter:
    folder: ~/course
    python: "{{ ansible_facts.rocm_plan.env.python }}"
"""

RETURN = r"""
backup_file:
  description: The copy of the old file.
  returned: when a file that was there has changed
  type: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish, manage
from ..module_utils._base.resource import from_options
from ..module_utils._tools.things import VscodeInterpreter
from ..module_utils._uninstall import single


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "folder": {"type": "path", "required": True},
            "python": {"type": "path"},
            "user": {"type": "str"},
            "state": STATE_OPTION,
        },
        required_if=[("state", "present", ["python"])],
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        finish(module, lambda: single.user_file(from_options(VscodeInterpreter, module.params), module.check_mode))
    manage(module, VscodeInterpreter)


if __name__ == "__main__":
    main()
