#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_comparison_info
short_description: Compare the things that the facts do not show (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Answers all questions of a plan in one call, with the comparisons that the things' own modules use.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.network
options:
  questions:
    description: For each key, the name of a C(module) and its C(options).
    type: dict
    required: true
  user:
    description: If the task runs as root, compare as this user.
    type: str
"""

EXAMPLES = r"""
- name: See whether a folder is missing
  gfxlab.rocm.rocm_comparison_info:
    questions:
      data: {module: file, options: {path: /data}}
"""

RETURN = r"""
answers:
  description: For each key, the differences.
  returned: success
  type: dict
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._compare.questions import answer


def main() -> None:
    spec = {"questions": {"type": "dict", "required": True}, "user": {"type": "str"}, "network": NETWORK_OPTION}
    module = AnsibleModule(argument_spec=spec, supports_check_mode=True)
    module.params["user"] = module.params["user"] if os.geteuid() == 0 else None
    finish(module, lambda: {"answers": {key: answer(**each) for key, each in module.params["questions"].items()}})


if __name__ == "__main__":
    main()
