#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_facts
short_description: Find the platform, the AMD GPUs and what is already installed
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Sets C(ansible_facts.rocm). Needs neither root, ROCm nor the network, and does not fail if there is no GPU.
  - On native Linux, GPUs come from KFD in sysfs, then from PCI ids. In WSL they come from Windows through interop,
    then from libdxcore. C(rocminfo) is the last resort on both.
  - The gfx target is the true one, whatever E(HSA_OVERRIDE_GFX_VERSION) says.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.query
options: {}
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
        windows:
          description: The C(pythons), C(condas), C(envs) and C(hip_sdks) of Windows. Null where it cannot be asked.
          type: dict
        driver:
          description: The kernel driver, with C(loaded), C(dkms_version), C(secure_boot) and more. Null in WSL.
          type: dict
        user:
          description: C(name), C(home) and C(groups) of O(user).
          type: dict
        env:
          description:
            - C(path), C(kind), C(python_version) and the PyTorch C(packages) of the environment.
            - C(health) has the C(unmet) requirements of its ROCm build, its C(lost) files, and its C(packs) of kernels.
          type: dict
        conda:
          description: C(executable) and C(base) of the conda that was found, or null.
          type: dict
        apt:
          description: The installed C(packages) that concern ROCm. Null without dpkg.
          type: dict
        dnf:
          description: The same on RHEL, its rebuilds and Fedora. Null elsewhere.
          type: dict
        selinux:
          description: C(container_use_devices). Null unless SELinux is enforcing.
          type: dict
        disks:
          description: C(free_gb) for the C(system), the C(home) and the C(env).
          type: dict
"""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.host import Host
from ..module_utils._catalog.catalog import load
from ..module_utils._observe.detect.observe import QUERY_OPTIONS, Query, observe


def main() -> None:
    module = AnsibleModule(argument_spec=QUERY_OPTIONS, supports_check_mode=True)
    facts = observe(Host(timeout=module.params["timeout"]), load(), Query.from_options(module.params))
    module.exit_json(changed=False, ansible_facts={"rocm": facts})


if __name__ == "__main__":
    main()
