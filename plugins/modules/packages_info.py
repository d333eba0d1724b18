#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: packages_info
short_description: Read what is needed to resolve a host's packages elsewhere (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Returns apt's or dnf's sources, keys and pins, and what is installed. M(gfxlab.rocm.rocm_collect) calls it.
  - A source may hold a password, so use C(no_log).
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options: {}
"""

EXAMPLES = r"""
- name: Read the package manager's state
  gfxlab.rocm.packages_info:
  register: found
  no_log: true
"""

RETURN = r"""
files:
  description: The content of each file in base64, by its path.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.host import Host
from ..module_utils._base.module import finish
from ..module_utils._observe.detect import package_state


def main() -> None:
    module = AnsibleModule(argument_spec={}, supports_check_mode=True)
    finish(module, lambda: {"changed": False, "files": package_state.observe(Host())})


if __name__ == "__main__":
    main()
