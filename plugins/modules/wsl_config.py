#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: wsl_config
short_description: Edit .wslconfig or wsl.conf by WSL's own grammar
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Changes the named keys and keeps everything else, with comments, order, unknown keys, encoding and line ends.
  - Refuses what WSL would ignore, such as V(16gb), V(1.5GB), a misspelled key or a key in the wrong section.
    A key that resembles no known one is written with a warning, since WSL gains new keys.
  - Writes without chmod or chown where the file system refuses them, as a Windows drive does.
  - Never restarts WSL.
extends_documentation_fragment:
  - gfxlab.rocm._common
options:
  path:
    description:
      - The file, of at most 1 MiB. It is created if missing.
      - A name that ends in C(wsl.conf) is read by the rules for that file, any other as a C(.wslconfig).
    type: path
    required: true
  settings:
    description:
      - Sections, each with keys and values. A null value removes the key.
      - Write values as they are meant, like C(D:\wsl\swap.vhdx). The module escapes and quotes them.
    type: dict
    default: {}
  defaults:
    description: Like O(settings), but only for keys that neither the file nor O(settings) has.
    type: dict
    default: {}
  backup:
    description: Keep a copy of the old file beside it whenever it changes.
    type: bool
    default: true
"""

EXAMPLES = r"""
- name: Give WSL more memory, and drop a key that it no longer knows
  gfxlab.rocm.wsl_config:
    path: /mnt/c/Users/student/.wslconfig
    settings:
      wsl2:
        memory: 16GB
        swapFile: 'D:\wsl\swap.vhdx'
        pageReporting: null
"""

RETURN = r"""
restart_required:
  description: Whether this run made a change, which takes effect only after C(wsl --shutdown) in Windows.
  returned: success
  type: bool
backup_file:
  description: The copy of the old file.
  returned: when one was made
  type: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._formats.wslconf.file import WslConfig


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "settings": {"type": "dict", "default": {}},
            "defaults": {"type": "dict", "default": {}},
            "backup": {"type": "bool", "default": True},
        },
        supports_check_mode=True,
    )
    manage(module, WslConfig, **{name: module.params[name] or {} for name in ("settings", "defaults")})


if __name__ == "__main__":
    main()
