#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: apt_signing_key
short_description: Install a signing key for apt or dnf, checked by its fingerprint
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Writes a keyring for C(Signed-By) or C(gpgkey) that holds the expected key and no other. Needs no gpg.
  - A checksum of the file would not work, because vendors extend a key's life under the same fingerprint.
  - A keyring that is replaced is backed up.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.network
options:
  url:
    description: The key, in binary form or ASCII-armoured.
    type: str
  fingerprint:
    description: The 40 hexadecimal digits of the primary key.
    type: str
    required: true
  path:
    description: The keyring to write. It is binary, unless its name ends in C(.asc), as it must for dnf.
    type: path
    required: true
  refresh:
    description:
      - Download the key even if the keyring has it, to pick up a later expiry date.
      - Check mode never downloads, and so cannot predict that change.
    type: bool
    default: false
  state:
    description:
      - V(absent) removes the keyring. It fails if that holds another key than O(fingerprint).
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Install AMD's key for ROCm 10
  gfxlab.rocm.apt_signing_key:
    url: https://stable.repo.amd.com/rocm/gpg/packages.gpg
    fingerprint: D0F004A0025A1145C7807FCD0701EAC4D5E02107
    path: /etc/apt/keyrings/amdrocm.gpg
  become: true
"""

RETURN = ""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._system.keys import ensure_key, remove_key


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "url": {"type": "str"},
            "fingerprint": {"type": "str", "required": True},
            "path": {"type": "path", "required": True},
            "refresh": {"type": "bool", "default": False},
            "network": NETWORK_OPTION,
            "state": STATE_OPTION,
        },
        required_if=[("state", "present", ["url"])],
        supports_check_mode=True,
    )
    params = module.params
    if module.params["state"] == "absent":
        finish(module, partial(remove_key, Path(params["path"]), params["fingerprint"], check_mode=module.check_mode))
    install = partial(ensure_key, Path(params["path"]), params["url"], params["fingerprint"])
    finish(module, partial(install, refresh=params["refresh"], check_mode=module.check_mode))


if __name__ == "__main__":
    main()
