#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_claim
short_description: Claim a host for this run, unless it is in use (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Claims the host for this run of Ansible, unless another run has, or a program uses the GPU or the environment.
  - A claim ends with O(state=released), with its lease, with a reboot, or when a later run on the same controller
    finds that its process is gone. It never counts as a change.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options:
  state:
    description: Whether to claim or to release.
    type: str
    choices: [claimed, released]
    default: claimed
  env_path:
    description: The environment that must not be in use.
    type: path
    default: ~/.conda/envs/rocm-pytorch
  other_env_paths:
    description: Further environments in which no job may run.
    type: list
    elements: path
    default: []
  beside_jobs:
    description: Claim the host even if it is in use.
    type: bool
    default: false
  beside_idle:
    description: Claim the host if it is only used by Jupyter and by kernels that are running no cell.
    type: bool
    default: false
    version_added: 0.2.0
  stopping:
    description: The collection's own services that this run stops first. Their processes do not count.
    type: list
    elements: str
    default: []
    version_added: 0.3.0
  lease:
    description: Seconds after which the claim expires.
    type: int
    default: 86400
  ended:
    description: The id of a run whose claim is to be taken over, or V(any).
    type: str
  run:
    description: Who claims. It is filled in on the controller.
    type: dict
"""

EXAMPLES = r"""
- name: Wait until the host is free
  gfxlab.rocm.rocm_claim:
  register: claim
  until: claim.claimed
  retries: 60
  delay: 10
"""

RETURN = r"""
claimed:
  description: Whether this run has the host.
  returned: when O(state=claimed)
  type: bool
findings:
  description: If not, the job or the run that has.
  returned: when O(state=claimed)
  type: list
  elements: dict
holder:
  description: The other run, or null.
  returned: when O(state=claimed)
  type: dict
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._system.claim import claim, release


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "state": {"type": "str", "choices": ["claimed", "released"], "default": "claimed"},
            "env_path": {"type": "path", "default": "~/.conda/envs/rocm-pytorch"},
            "other_env_paths": {"type": "list", "elements": "path", "default": []},
            "beside_jobs": {"type": "bool", "default": False},
            "beside_idle": {"type": "bool", "default": False},
            "stopping": {"type": "list", "elements": "str", "default": []},
            "lease": {"type": "int", "default": 86400},
            "ended": {"type": "str"},
            "run": {"type": "dict"},
        },
        supports_check_mode=True,
    )
    params = dict(module.params)
    is_release = params.pop("state") == "released"
    finish(
        module,
        partial(release, params["run"]) if is_release else partial(claim, **params, check_mode=module.check_mode),
    )


if __name__ == "__main__":
    main()
