#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: conda_install
short_description: Install Miniforge or Miniconda from a checked installer
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Does nothing when O(prefix) already holds a conda. An install that this module began and did not finish is repeated.
  - Touches no shell start-up file.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
options:
  prefix:
    description: The folder to install into.
    type: path
    required: true
  url:
    description: The installer.
    type: str
  sha256:
    description: The installer's checksum. It is not run if that differs.
    type: str
  state:
    description:
      - V(absent) removes a conda that this module has installed. It fails if somebody has begun to use that.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Install Miniforge
  gfxlab.rocm.conda_install:
    prefix: ~/miniforge3
    url: "{{ miniforge_url }}"
    sha256: "{{ miniforge_sha256 }}"
"""

RETURN = r"""
executable:
  description: The path of conda.
  returned: with O(state=present)
  type: str
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._env.installer import ensure_conda
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle
from ..module_utils._uninstall import single


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "prefix": {"type": "path", "required": True},
            "url": {"type": "str"},
            "sha256": {"type": "str"},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "state": STATE_OPTION,
            "network": NETWORK_OPTION,
            "bundle": BUNDLE_OPTION,
            "progress_file": PROGRESS_OPTION,
        },
        required_if=[("state", "present", ["url", "sha256"])],
        supports_check_mode=True,
    )
    params = module.params
    if module.params["state"] == "absent":
        finish(module, partial(single.conda, params["prefix"], module.check_mode))
    bundle = Bundle.from_option(params["bundle"])
    install = partial(ensure_conda, Path(params["prefix"]).absolute(), params["url"], params["sha256"], bundle)
    finish(module, partial(install, timeout=params["timeout"], check_mode=module.check_mode))


if __name__ == "__main__":
    main()
