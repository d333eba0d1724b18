#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_switch
short_description: Make one version of an environment the current one (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Points the link O(path) at C(<path>.versions/<number>), atomically, and remembers the version before.
  - On the Windows side of WSL, O(path) is a folder, and trades places with that version.
  - Files that the user keeps in the environment's folder move to the new version, so their paths stay the same.
  - Versions beyond O(keep) are removed, unless they are in use or hold packages of the user's that the new one lacks.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The link.
    type: path
    required: true
  version:
    description: A number, or V(previous). If there is no previous version, nothing changes.
    type: str
    required: true
  replace:
    description: Whether to switch if there already is a current version.
    type: bool
    default: true
  keep:
    description: How many versions stay. The new one and the one before it always do, and with V(0) all do.
    type: int
    default: 2
    version_added: 0.2.0
  run:
    description: The run that has made the version. With it, the version's earlier steps are forgotten.
    type: str
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Go back
  gfxlab.rocm.env_switch:
    path: ~/.conda/envs/rocm-pytorch
    version: previous
"""

RETURN = r"""
version:
  description: The number of the version that is current now, or null.
  returned: success
  type: str
left:
  description: The number of the version that was current before, or null.
  returned: success
  type: str
  version_added: 0.3.0
files:
  description: Sentences that say which of the user's files have moved, and which are only in the old version.
  returned: success
  type: list
  elements: str
  version_added: 0.2.0
kept:
  description: Older versions that were not removed, each with the reason.
  returned: success
  type: list
  elements: str
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._env.switch import ensure_current


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "version": {"type": "str", "required": True},
            "replace": {"type": "bool", "default": True},
            "keep": {"type": "int", "default": 2},
            "run": {"type": "str"},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    switch = partial(ensure_current, Path(module.params["path"]).absolute(), module.params["version"])
    options = {name: module.params[name] for name in ("replace", "keep", "run")}
    finish(module, partial(switch, **options, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
