#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: system_wishes
short_description: Note what an environment asks for in the system, and take back the rest (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - A file or a group membership that setup has made goes when the last environment stops asking for it.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.internal
options:
  env:
    description: The environment's path.
    type: str
    required: true
  wanted:
    description: What it asks for. Each is the path of a file, or C(USER in GROUP).
    type: list
    elements: str
    default: []
  unwanted:
    description: What it no longer asks for.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Take a student out of the group
  gfxlab.rocm.system_wishes:
    env: /opt/course
    unwanted: [student in render]
  become: true
"""

RETURN = r""" # """

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._uninstall.wishes import Wishes


def main() -> None:
    things = {"type": "list", "elements": "str", "default": []}
    spec = {"env": {"type": "str", "required": True}, "wanted": things, "unwanted": things}
    manage(AnsibleModule(argument_spec=spec, supports_check_mode=True), Wishes)


if __name__ == "__main__":
    main()
