#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_census_info
short_description: List the environments of all users, and the venvs on top of them (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Reads the users' records, and searches their homes four levels deep for venvs. Only root can read closed homes.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options:
  near:
    description: Paths of environments. Those beside them are found without a record.
    type: list
    elements: path
    default: []
"""

EXAMPLES = r"""
- name: List all environments
  gfxlab.rocm.rocm_census_info:
  become: true
  register: found
"""

RETURN = r"""
census:
  description: The C(environments), each with its C(owner) and C(venvs); and whose homes are C(unread).
  returned: always
  type: dict
staying:
  description: What setup has made beside the environments, in words, as far as this user may read it.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._observe import census, homes
from ..module_utils._uninstall import staying


def main() -> None:
    options = {"near": {"type": "list", "elements": "path", "default": []}}
    module, found = AnsibleModule(argument_spec=options, supports_check_mode=True), homes.every()
    counted = census.observe(found, module.params["near"], with_sizes=False)
    module.exit_json(changed=False, census=counted, staying=staying.observe(found))


if __name__ == "__main__":
    main()
