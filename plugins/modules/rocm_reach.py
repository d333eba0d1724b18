#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_reach
short_description: Ask the servers that the plan needs whether they answer (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Asks all of them at once from the host, within ten seconds, and downloads nothing.
  - The servers and the network settings come from the plan. In check mode none is asked.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.network
options:
  servers:
    description: Filled in from the plan.
    type: list
    elements: dict
    default: []
"""

EXAMPLES = r"""
- name: Ask the servers
  gfxlab.rocm.rocm_reach:
  register: servers
"""

RETURN = r"""
asked:
  description: The names of the servers that were asked.
  returned: always
  type: list
  elements: str
findings:
  description: One for each server or proxy that cannot be reached, with the cause and what goes round it.
  returned: always
  type: list
  elements: dict
blocked:
  description: Whether one of the findings is a blocker.
  returned: always
  type: bool
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._system.servers import check


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "servers": {"type": "list", "elements": "dict", "default": []},
            "user": {"type": "str"},
            "network": NETWORK_OPTION,
        },
        supports_check_mode=True,
    )
    finish(module, partial(check, module.params["servers"]))


if __name__ == "__main__":
    main()
