#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: uv_project
short_description: Make a uv project install a ROCm build of PyTorch
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Merges an index, sources and pins into C(pyproject.toml), after a backup. Comments and all other text stay.
  - Writes a small wheel into the project's folder C(.rocm), and adds it as a dependency. It sets the variables, makes
    the link that WSL needs, and has the command C(rocm-project-check).
  - It downloads nothing and does not run uv. The role C(rocm_project) chooses the options for the host's GPU.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  folder:
    description: The folder that holds C(pyproject.toml).
    type: path
    required: true
  requirements:
    description: The pins of torch and its companions, torch first.
    type: list
    elements: str
    required: true
  index_url:
    description: The index that has them.
    type: str
    required: true
  pythons:
    description: The Pythons that they are built for, such as V(3.12). C(requires-python) is narrowed to these.
    type: list
    elements: str
    required: true
  constraints:
    description: Limits that the build puts on other packages, such as V(numpy<2).
    type: list
    elements: str
    default: []
  variables:
    description: Variables for the project's Python. A null value unsets one.
    type: dict
    default: {}
  link_bridge:
    description: Make the link to the wheels' own C(librocdxg), which they need in WSL.
    type: bool
    default: false
  adapt:
    description: Remove or replace the dependencies that need CUDA. Otherwise they make the module fail.
    type: bool
    default: false
  catalog_extra:
    description: The value of C(rocm_catalog_extra), whose table C(alternatives) can correct what counts as such.
    type: dict
    default: {}
  state:
    description:
      - V(absent), with the same options, puts C(pyproject.toml) back from its backup and removes the wheel.
      - If the file was edited since, it stays, and the task fails.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Give the thesis PyTorch for a Radeon RX 7900 XTX
  gfxlab.rocm.uv_project:
    folder: ~/thesis
    requirements: ["torch[device-gfx1100]==2.14.0+rocm10.2.0"]
    index_url: https://stable.repo.amd.com/rocm/whl-next/
    pythons: ["3.11", "3.12", "3.13", "3.14"]
"""

RETURN = r"""
backup_file:
  description: The copy of the old C(pyproject.toml).
  returned: when it has changed
  type: str
lines:
  description: The changes and the next steps, for people.
  returned: success
  type: list
  elements: str
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish
from ..module_utils._tools.project import Project


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "folder": {"type": "path", "required": True},
            "requirements": {"type": "list", "elements": "str", "required": True},
            "index_url": {"type": "str", "required": True},
            "pythons": {"type": "list", "elements": "str", "required": True},
            "constraints": {"type": "list", "elements": "str", "default": []},
            "variables": {"type": "dict", "default": {}},
            "link_bridge": {"type": "bool", "default": False},
            "adapt": {"type": "bool", "default": False},
            "catalog_extra": {"type": "dict", "default": {}},
            "user": {"type": "str"},
            "state": STATE_OPTION,
        },
        supports_check_mode=True,
    )
    options = {name: value for name, value in module.params.items() if name not in ("user", "state")}
    project = Project(**{**options, "folder": Path(options["folder"]).absolute()})
    work = project.undo if module.params["state"] == "absent" else project.ensure
    finish(module, partial(work, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
