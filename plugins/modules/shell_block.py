#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: shell_block
short_description: Keep a marked block in a shell's start-up file
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Unlike M(ansible.builtin.blockinfile), it notes the block in the user's record, for uninstall.
  - The file is backed up. All other text stays as it is.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The file. It is created if missing.
    type: path
    required: true
  script:
    description: What the block holds. An empty text removes it.
    type: str
  state:
    description:
      - V(absent) removes the block, as an empty O(script) does.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Activate the environment in every new terminal
  gfxlab.rocm.shell_block:
    path: ~/.bashrc
    script: "{{ ansible_facts.rocm_plan.env.activate }}"
"""

RETURN = r"""
backup_file:
  description: The copy of the old file.
  returned: when a file that was there has changed
  type: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, manage
from ..module_utils._tools.things import ShellBlock


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "script": {"type": "str"},
            "user": {"type": "str"},
            "state": STATE_OPTION,
        },
        required_if=[("state", "present", ["script"])],
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        manage(module, ShellBlock, script="")
    manage(module, ShellBlock)


if __name__ == "__main__":
    main()
