#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_share
short_description: Write the files by which users find a shared environment (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Creates files and links that all users can read, and notes them in the owner's record, for uninstall.
  - It never replaces what is already there.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  files:
    description: The text of each file, by its path.
    type: dict
    default: {}
  links:
    description: The target of each link, by its path.
    type: dict
    default: {}
"""

EXAMPLES = r"""
- name: Offer the environment to Lmod
  gfxlab.rocm.env_share:
    files:
      /etc/lmod/modules/course.lua: prepend_path("PATH", "/opt/course/bin")
  become: true
"""

RETURN = r""" # """


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._tools.sharing import SharedFiles


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "files": {"type": "dict", "default": {}},
            "links": {"type": "dict", "default": {}},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    manage(module, SharedFiles)


if __name__ == "__main__":
    main()
