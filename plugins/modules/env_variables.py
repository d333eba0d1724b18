#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_variables
short_description: Set variables for every process of a Python environment
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Writes an activation and a deactivation script into a conda environment or a venv. Leaving the environment
    puts the old values back.
  - The scripts are for bash, zsh and other POSIX shells.
  - A C(.pth) file sets them in an interpreter that an IDE, Jupyter or systemd starts without activation. There a value
    that the caller has set wins, except for C(HSA_*).
  - E(LD_LIBRARY_PATH) is prepended to its existing value.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The environment's folder.
    type: path
    required: true
  variables:
    description: All variables to manage. A null value unsets one. If there are none, the scripts are removed.
    type: dict
    required: true
  exclusive:
    description: Whether to drop the variables of earlier runs that O(variables) does not name.
    type: bool
    default: true
  state:
    description: With V(absent), the variables that O(variables) names go, whatever their values, and the others stay.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
  miopen_cache:
    description:
      - A folder on a local disk that all may write to, such as V(/var/tmp). Each user gets a MIOpen cache there.
      - An empty text turns that off. If the option is left out, it stays as it is.
    type: str
"""

EXAMPLES = r"""
- name: Turn on WSL's GPU detection, and keep an override from .bashrc out
  gfxlab.rocm.env_variables:
    path: ~/.conda/envs/rocm-pytorch
    variables:
      HSA_ENABLE_DXG_DETECTION: "1"
      HSA_OVERRIDE_GFX_VERSION: null
"""

RETURN = r"""
variables:
  description: All that the environment sets afterwards, or would in check mode, with those of other roles.
  returned: success
  type: dict
  version_added: 0.3.0
"""

from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish
from ..module_utils._env.variables import Variables


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "variables": {"type": "dict", "required": True},
            "exclusive": {"type": "bool", "default": True},
            "state": STATE_OPTION,
            "miopen_cache": {"type": "str"},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    params = module.params
    variables = {name: None if value is None else str(value) for name, value in params["variables"].items()}
    work = Variables(Path(params["path"]).absolute(), variables, params["miopen_cache"])

    def ensure() -> dict[str, Any]:
        wanted = (
            work.taken_out() if params["state"] == "absent" else work if params["exclusive"] else work.with_stored()
        )
        return {**wanted.ensure(check_mode=module.check_mode), "variables": dict(wanted.variables)}

    finish(module, ensure)


if __name__ == "__main__":
    main()
