#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_record
short_description: Record the old state before a role changes it (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Adds to the record from which M(gfxlab.rocm.rocm_uninstall) works.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
attributes:
  diff_mode:
    description: The record may hold the text of private files, so it is not shown.
    support: none
options:
  changes:
    description: What is about to change, from a role's step. The fields are private to the collection.
    type: list
    elements: dict
    required: true
  system:
    description: Use the system's record, which needs root, instead of the user's.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Note the file that comes next
  gfxlab.rocm.rocm_record:
    changes: "{{ plan.step.record }}"
    system: true
  become: true
"""

RETURN = ""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._record.note import note


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "changes": {"type": "list", "elements": "dict", "required": True},
            "system": {"type": "bool", "default": False},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    params = module.params
    finish(module, partial(note, params["changes"], system=params["system"], check_mode=module.check_mode))


if __name__ == "__main__":
    main()
