#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: system_file
short_description: Write a system file, and keep its passwords out of the diff (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Used instead of M(ansible.builtin.copy) and M(ansible.builtin.replace) with a backup.
  - Their diffs show the lines beside a change, and an apt source or a profile often has a password there. This one
    shows only the lines that change, without the passwords in URLs.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
options:
  path:
    description: The file.
    type: path
    required: true
  content:
    description: Its whole new text. All users can then read the file.
    type: str
  regexp:
    description: Instead of O(content), the parts of its text to replace.
    type: str
  replace:
    description: What takes their place.
    type: str
"""

EXAMPLES = r"""
- name: Use a mirror
  gfxlab.rocm.system_file:
    path: /etc/apt/sources.list
    regexp: http://archive.ubuntu.com
    replace: https://mirror.example.org
  become: true
"""

RETURN = r"""
backup_file:
  description: The copy of the old file.
  returned: when a file that was there has changed
  type: str
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._record.files import ensure_text


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "content": {"type": "str"},
            "regexp": {"type": "str"},
            "replace": {"type": "str"},
        },
        required_one_of=[("content", "regexp")],
        mutually_exclusive=[("content", "regexp")],
        required_together=[("regexp", "replace")],
        supports_check_mode=True,
    )
    change = {name: value for name, value in module.params.items() if value is not None}
    finish(module, partial(ensure_text, Path(change["path"]), change, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
