#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: torch_wheels
short_description: Install exactly the wanted PyTorch wheels
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Installs pinned wheels, and replaces any other build of PyTorch.
  - They are downloaded side by side into the user's wheel cache, C(~/.cache/gfxlab-rocm/wheels), and uv links them from
    there. What the cache has needs no network, and a broken download goes on in the next run.
  - uv comes from the general index. Without it, and on Windows, the environment's pip installs, with no cache.
  - Of the user's pip settings only those for proxies, certificates and time-outs apply, so that no other index,
    folder or constraint can bring in another build.
  - Fails if a C(device-gfxNNNN) extra did not bring its kernels. The installers only warn.
  - Also installs what the wheels need and is missing or of another version, and restores files that were deleted with
    another package.
  - With torch among O(requirements), removes the packs of kernels that its extras do not need, if they are of another
    build or if this module installed them. Name all the GPUs of an environment in one call.
  - Check mode, and a run that has nothing to do, start no installer and use no network.
extends_documentation_fragment:
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
  - gfxlab.rocm._downloads.checksums
options:
  python:
    description: The interpreter of a conda environment or a venv.
    type: path
    required: true
  requirements:
    description: Each is C(name[extras]==version), with the local tag, or C(name<version), or the URL of a wheel.
    type: list
    elements: str
    required: true
  index_url:
    description:
      - The only index to use.
      - May be left out when torch is given by URL. Dependencies then come from the user's usual index.
    type: str
  general_index_url:
    description: A mirror of the general index, for uv and for the dependencies of wheels that are given by URL.
    type: str
  nightly_tag:
    description:
      - For nightly builds, which have no version to pin. A bare name in O(requirements) is then met only by a
        development build with this local tag, such as V(rocm10.0). One that is installed is not updated.
    type: str
  fixups:
    description: Changes that the wheels need in WSL. They are checked on every run, since an install undoes them.
    type: list
    elements: str
    default: []
    choices:
      bridge_link: Link C(librocdxg.so) to the wheel's own bridge.
      remove_hsa_runtime: Remove the wheel's C(libhsa-runtime64), once the system's has been found.
      link_hsa_runtime: The same, and link to the system's in its place.
      system_libstdcxx: Replace a conda environment's C(libstdc++) with a link to the system's, if it is too old.
      onnxruntime_link: Link C(libonnxruntime.so.1) to the wheel's library, for AMD's plugin.
  compile:
    description: Compile every file now. Otherwise Python compiles those that are imported, which halves the install.
    type: bool
    default: true
  state:
    description: V(absent) uninstalls the named packages.
    type: str
    choices: [present, absent]
    default: present
"""

EXAMPLES = r"""
- name: Install PyTorch for an RX 7900 XTX in WSL
  gfxlab.rocm.torch_wheels:
    python: ~/.conda/envs/rocm-pytorch/bin/python
    index_url: https://stable.repo.amd.com/rocm/whl-next/
    requirements:
      - torch[device-gfx1100]==2.14.0+rocm10.1.0
    fixups: [bridge_link]
"""

RETURN = r"""
torch_version:
  description: The version of torch that is installed now, or null.
  returned: success
  type: str
fixups:
  description: The fixes from O(fixups) that were needed.
  returned: success
  type: list
  elements: str
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._env.wheels import TorchWheels
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle
from ..module_utils._observe.env.fixups import FIXUPS


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "requirements": {"type": "list", "elements": "str", "required": True},
            "index_url": {"type": "str"},
            "general_index_url": {"type": "str"},
            "nightly_tag": {"type": "str"},
            "fixups": {"type": "list", "elements": "str", "default": [], "choices": list(FIXUPS)},
            "compile": {"type": "bool", "default": True},
            "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "network": NETWORK_OPTION,
            "bundle": BUNDLE_OPTION,
            "checksums": {"type": "dict", "default": {}},
            "progress_file": PROGRESS_OPTION,
        },
        supports_check_mode=True,
    )
    manage(
        module,
        TorchWheels,
        present=module.params["state"] == "present",
        bundle=Bundle.from_option(module.params["bundle"]),
    )


if __name__ == "__main__":
    main()
