#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: system_packages
short_description: Install system packages, and record them for uninstall
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs apt-get or dnf. Unlike M(ansible.builtin.package) it takes a proxy without showing its password, and notes
    each package that it adds or removes in the host's record. It can also install from a bundle.
  - It fetches the package lists before it installs anything. With no package named, it does only that.
  - Packages that are installed are not upgraded, except those in O(exact).
  - Check mode lists the named packages without their dependencies.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
options:
  name:
    description: Packages to install.
    type: list
    elements: str
    default: []
  absent:
    description: Packages to purge first, with all that depend on them.
    type: list
    elements: str
    default: []
  deb:
    description: A package that is in no repository, installed after O(name).
    type: dict
    suboptions:
      url:
        description: Where it is. The file is named C(<package>_<version>_<architecture>.deb).
        type: str
        required: true
      sha256:
        description: Its checksum, if one is published.
        type: str
        default: ""
  exact:
    description:
      - Gives packages the version that one source offers, by an upgrade or a downgrade.
      - Check mode cannot ask the source, and so reports a change.
    type: dict
    version_added: 0.2.0
    suboptions:
      source:
        description: The URL of an apt source, or the id of a dnf repository.
        type: str
        required: true
      name:
        description: The packages. The source must have those that are also in O(name).
        type: list
        elements: str
        required: true
  only_download:
    description: Only fetch what O(name) and O(deb) will need once O(absent) is removed. This is no change.
    type: bool
    default: false
    version_added: 0.3.0
  installer:
    description: A command that installs packages with apt, run last. It runs every time.
    type: list
    elements: str
    default: []
  state:
    description:
      - V(absent) removes the packages in O(name), without their dependencies.
      - One that somebody else has installed, or that another package needs, stays, and the task fails.
    type: str
    choices: [present, absent]
    default: present
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Install what the wheels need
  gfxlab.rocm.system_packages:
    name: [libatomic1, libquadmath0]
  become: true
"""

RETURN = r"""
installed:
  description: The packages that came or got another version. Check mode does not know their dependencies.
  returned: success, without O(only_download)
  type: list
  elements: str
  version_added: 0.3.0
removed:
  description: The packages that went.
  returned: success, without O(only_download)
  type: list
  elements: str
  version_added: 0.3.0
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import STATE_OPTION, finish
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle
from ..module_utils._system.packages.ensure import SystemPackages
from ..module_utils._uninstall import single


def main() -> None:
    words = {"type": "list", "elements": "str", "default": []}
    deb = {"url": {"type": "str", "required": True}, "sha256": {"type": "str", "default": ""}}
    exact = {"source": {"type": "str", "required": True}, "name": {"type": "list", "elements": "str", "required": True}}
    options = {
        **dict.fromkeys(("name", "absent", "installer"), words),
        "deb": {"type": "dict", "options": deb},
        "exact": {"type": "dict", "options": exact},
        "timeout": {"type": "int", "default": 14400},
        "only_download": {"type": "bool", "default": False},
    }
    module = AnsibleModule(
        argument_spec={
            **options,
            "state": STATE_OPTION,
            "network": NETWORK_OPTION,
            "bundle": BUNDLE_OPTION,
            "progress_file": PROGRESS_OPTION,
        },
        supports_check_mode=True,
    )
    if module.params["state"] == "absent":
        remove = partial(single.system_packages, module.params["name"], module.params["timeout"])
        finish(module, partial(remove, module.check_mode))
    bundle = Bundle.from_option(module.params["bundle"])
    packages = SystemPackages(bundle=bundle, **{name: module.params[name] for name in options})
    finish(module, partial(packages.ensure, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
