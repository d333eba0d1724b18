#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_facts
short_description: Find the platform, the AMD GPUs and what is already installed
version_added: 0.1.0
author: The gfxlab.rocm maintainers
description:
  - Sets C(ansible_facts.rocm). Needs neither root, ROCm nor the network, and does not fail for lack of a GPU.
  - On native Linux, GPUs come from KFD in sysfs, then from PCI ids. In WSL they come from Windows through interop,
    then from libdxcore. C(rocminfo) is the last resort on both.
  - The gfx target is the true one, whatever E(HSA_OVERRIDE_GFX_VERSION) says.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
options:
  user:
    description: The user to describe. By default the connecting user, or the one who called sudo.
    type: str
  other_users:
    description: Further users to describe.
    type: list
    elements: str
    default: []
  group:
    description: A group to describe.
    type: str
  kernel_packages:
    description: Ask apt whether it offers the headers of the installed kernels. This takes about a second.
    type: bool
    default: false
  env_path:
    description: The Python environment to describe. C(~) and relative paths start from the home of O(user).
    type: str
    default: ~/.conda/envs/rocm-pytorch
  conda_executable:
    description: The conda, mamba or micromamba to describe. By default the usual places are searched.
    type: str
  timeout:
    description: Seconds that each outside call (PowerShell, libdxcore, C(rocminfo)) may take.
    type: int
    default: 20
"""

EXAMPLES = r"""
- name: Look at the host
  gfxlab.rocm.rocm_facts:

- name: Show its gfx targets
  ansible.builtin.debug:
    msg: "{{ ansible_facts.rocm.gpus | map(attribute='gfx') }}"
"""

RETURN = r"""
ansible_facts:
  description: The facts. A null value means that something could not be found out.
  returned: always
  type: dict
  contains:
    rocm:
      description: All facts of this collection.
      type: dict
      contains:
        platform:
          description: V(wsl1), V(wsl2), V(native) or V(container).
          type: str
        distribution:
          description: C(id), C(name), C(version), C(codename), and C(base_codename) for derivatives.
          type: dict
        gpus:
          description:
            - The AMD GPUs, each with C(gfx), C(name), C(device_id), C(integrated) and the C(source) of that knowledge.
            - In WSL also C(driver_version); on native Linux C(node), C(render_minor), C(pci_address), C(kernel_driver).
          type: list
          elements: dict
          sample: [{gfx: gfx1100, name: AMD Radeon RX 7900 XTX, device_id: "0x744c", integrated: false}]
        other_adapters:
          description: The names of other vendors' adapters.
          type: list
          elements: str
        devices:
          description: C(path), C(group) and C(mode) of C(/dev/dxg), C(/dev/kfd) and the render nodes.
          type: list
          elements: dict
        wsl:
          description: C(windows_build), C(config_path), C(interop_error) and more. Null outside WSL.
          type: dict
        driver:
          description: The kernel driver, with C(loaded), C(dkms_version), C(secure_boot) and more. Null in WSL.
          type: dict
        user:
          description: C(name), C(home) and C(groups) of O(user).
          type: dict
        env:
          description: C(path), C(kind), C(python_version) and the PyTorch C(packages) of the environment.
          type: dict
        conda:
          description: C(executable) and C(base) of the conda that was found, or null.
          type: dict
        apt:
          description: The installed C(packages) that concern ROCm. Null without dpkg.
          type: dict
        disks:
          description: C(free_gb) for the C(system), the C(home) and the C(env).
          type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._catalog.catalog import load
from ..module_utils._detect.host import Host
from ..module_utils._detect.observe import DEFAULT_ENV_PATH, Query, observe


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "user": {"type": "str"},
            "other_users": {"type": "list", "elements": "str", "default": []},
            "group": {"type": "str"},
            "kernel_packages": {"type": "bool", "default": False},
            "env_path": {"type": "str", "default": DEFAULT_ENV_PATH},
            "conda_executable": {"type": "str"},
            "timeout": {"type": "int", "default": 20},
        },
        supports_check_mode=True,
    )
    query = Query(**{name: value for name, value in module.params.items() if name != "timeout"})
    facts = observe(Host(timeout=module.params["timeout"]), load(), query)
    module.exit_json(changed=False, ansible_facts={"rocm": facts})


if __name__ == "__main__":
    main()
