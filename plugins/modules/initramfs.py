#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: initramfs
short_description: Rebuild the initramfs after a change to the APU's memory (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - If the role rocm_driver has marked that as due, it rebuilds each image that holds the module ttm or amdttm, with
    C(update-initramfs) or C(dracut). It needs root.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
options: {}
"""

EXAMPLES = r"""
- name: Rebuild the initramfs if that is due
  gfxlab.rocm.initramfs:
  become: true
"""

RETURN = r"""
rebuilt:
  description: The images.
  returned: when changed, except in check mode
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._system.initramfs import Initramfs


def main() -> None:
    manage(AnsibleModule(argument_spec={}, supports_check_mode=True), Initramfs)


if __name__ == "__main__":
    main()
