#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: disable_lines
short_description: Turn lines of a file into comments (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description: Keeps every other byte, the mode, the owner and any link to the file, and leaves a backup beside it.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The file.
    type: path
    required: true
  lines:
    description: The numbers of the lines, from 1.
    type: list
    elements: int
    required: true
  containing:
    description: Text that one of these lines must contain. It protects a file that has changed since it was read.
    type: str
    required: true
  shell:
    description: The file is a shell script, where a block may not become empty.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Drop a tutorial's override
  gfxlab.rocm.disable_lines:
    path: ~/.bashrc
    lines: [118]
    containing: HSA_OVERRIDE_GFX_VERSION
    shell: true
"""

RETURN = r"""
backup_file:
  description: The copy of the file as it was.
  returned: when changed, except in check mode
  type: str
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._tools.lines import disable


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "lines": {"type": "list", "elements": "int", "required": True},
            "containing": {"type": "str", "required": True},
            "shell": {"type": "bool", "default": False},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    params = module.params
    edit = partial(disable, Path(params["path"]), params["lines"], params["containing"])
    finish(module, partial(edit, shell=params["shell"], check_mode=module.check_mode))


if __name__ == "__main__":
    main()
