#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_trials
short_description: Find the settings that make an environment faster (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Times a workload with and without each candidate, in turns and in fresh processes. A candidate is chosen if it is
    faster beyond the noise, slows nothing else down, and validation still passes.
  - It changes nothing in the environment.
  - Check mode runs nothing, since O(command) may change anything.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.user
options:
  python:
    description: The environment's interpreter.
    type: path
    required: true
  candidates:
    description: Each has a C(variable), a C(value), and the C(measurements) of ours that it may change.
    type: list
    elements: dict
    required: true
  command:
    description:
      - A program to time in place of our measurements.
      - 'If it prints a line such as V(gfxlab-seconds: 1.5), that counts as its time.'
    type: list
    elements: str
    default: []
  chdir:
    description: The folder in which O(command) runs. By default the user's home.
    type: path
  timeout:
    description: Seconds for all of it. The candidates that are left then are not tried.
    type: int
    default: 1800
  caller:
    description: A process whose end also ends the trials. On a local connection that is ansible-playbook.
    type: int
  progress_file:
    description: A new file that gets a line for what is running. With C(async) and C(poll) one is chosen for you.
    type: path
"""

EXAMPLES = r"""
- name: See whether MIOpen's quick search helps
  gfxlab.rocm.env_trials:
    python: ~/.conda/envs/rocm-pytorch/bin/python
    candidates:
      - variable: MIOPEN_FIND_MODE
        value: FAST
        measurements: [convolution]
"""

RETURN = r"""
variables:
  description: Those that are worth keeping.
  returned: success
  type: dict
trials:
  description:
    - For each candidate its C(setting), C(outcome) and C(reason), and the median seconds C(before) and C(after).
    - The outcome is V(kept), V(not_faster), V(mixed), V(wrong), V(broken) or V(not_tried).
  returned: success
  type: list
  elements: dict
lines:
  description: The same, for people.
  returned: success
  type: list
  elements: str
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._env.trials import tune_environment


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "candidates": {"type": "list", "elements": "dict", "required": True},
            "command": {"type": "list", "elements": "str", "default": []},
            "chdir": {"type": "path"},
            "timeout": {"type": "int", "default": 1800},
            "caller": {"type": "int"},
            "progress_file": {"type": "path"},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    options = {name: value for name, value in module.params.items() if name not in ("user", "progress_file")}
    finish(module, partial(tune_environment, **options, check_mode=module.check_mode))


if __name__ == "__main__":
    main()
