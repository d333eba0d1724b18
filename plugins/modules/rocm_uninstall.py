#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_uninstall
short_description: Undo what the collection's roles have recorded (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Removes what was installed and restores what was changed, for one user or for the system, and then the record.
  - Packages and files of the user's own stay, and so does whatever they need or the user has edited since.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  system:
    description: Undo the system's record, which needs root. Nothing is done while another user has a record.
    type: bool
    default: false
  leaving:
    description: With O(system), the users whose own records are being undone too, and so do not count.
    type: list
    elements: str
    default: []
  everyone:
    description: Undo the record of every user, which needs root.
    type: bool
    default: false
    version_added: 0.3.0
  files:
    description: Take back only these files of the record, whoever else has one.
    type: list
    elements: str
    version_added: 0.3.0
  path:
    description:
      - Remove only the environment at this path, with its versions and the kernel and settings that point at it.
      - It is an error if the user's record has none there, and none of that O(name).
    type: path
    version_added: 0.2.0
  name:
    description: The same for the environment whose folder has this name, wherever it is.
    type: str
    version_added: 0.2.0
  with_packages:
    description: Also remove an environment into which the user has installed packages.
    type: bool
    default: false
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Remove a user's environments
  gfxlab.rocm.rocm_uninstall:
    user: student
  become: true
"""

RETURN = r"""
undone:
  description: What was removed or restored, in words.
  returned: success
  type: list
  elements: str
kept:
  description: What was left, each with the reason.
  returned: success
  type: list
  elements: str
environments:
  description: The environments that are gone, or have lost our build.
  returned: if a user's record was undone
  type: list
  elements: str
  version_added: 0.3.0
whole_for:
  description: The users whose whole record was undone.
  returned: if a user's record was undone
  type: list
  elements: str
  version_added: 0.3.0
refused:
  description: For each user whose record could not be undone, the reason.
  returned: with O(everyone)
  type: list
  elements: str
  version_added: 0.3.0
is_whole:
  description: Whether the system's whole record was undone.
  returned: if it was
  type: bool
  version_added: 0.3.0
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._observe import homes
from ..module_utils._uninstall.everyone import undo_everyone
from ..module_utils._uninstall.system import undo_system
from ..module_utils._uninstall.undo import undo_part
from ..module_utils._uninstall.user import undo_user


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "system": {"type": "bool", "default": False},
            "leaving": {"type": "list", "elements": "str", "default": []},
            "everyone": {"type": "bool", "default": False},
            "files": {"type": "list", "elements": "str"},
            "path": {"type": "path"},
            "name": {"type": "str"},
            "with_packages": {"type": "bool", "default": False},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    params = module.params
    if params["system"] and (params["path"] or params["name"]):
        module.fail_json(msg="path and name choose an environment of a user's. Leave them or system out.")
    undo = partial(undo_user, params["path"], params["name"], with_packages=params["with_packages"])
    if params["files"]:
        undo = partial(undo_part, params["files"], system=params["system"])
    elif params["system"]:
        undo = partial(undo_system, params["leaving"])
    work = partial(undo, check_mode=module.check_mode)
    if params["everyone"]:
        work = partial(undo_everyone, homes.every(), work, check_mode=module.check_mode)
    finish(module, work)


if __name__ == "__main__":
    main()
