#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: container_image
short_description: Pull a container image with Docker or Podman
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Pulls the image unless the engine has it, and notes it in the user's record, for uninstall.
  - The registry is not asked about an image that is there.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
options:
  engine:
    description: The docker or podman program.
    type: path
    required: true
  name:
    description: The image, with its registry and tag.
    type: str
    required: true
  state:
    description:
      - V(absent) removes the image. It fails if somebody else has pulled it, or while a container needs it.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Pull AMD's PyTorch image
  gfxlab.rocm.container_image:
    engine: podman
    name: docker.io/rocm/pytorch:rocm10.2.0_ubuntu24.04_py3.12_pytorch_release_2.15.0
"""

RETURN = ""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._system.images import Image
from ..module_utils._uninstall.single import UnwantedImage


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "engine": {"type": "path", "required": True},
            "name": {"type": "str", "required": True},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "state": STATE_OPTION,
            "network": NETWORK_OPTION,
        },
        supports_check_mode=True,
    )
    manage(module, UnwantedImage if module.params["state"] == "absent" else Image)


if __name__ == "__main__":
    main()
