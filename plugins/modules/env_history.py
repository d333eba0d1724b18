#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_history
short_description: Keep what a run replaces in an environment, or bring it back (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - All that happens to packages and to the collection's own files between O(state=begun) and O(state=finished) is one
    step. The replaced files are kept as hard links, for the last five steps. Neither state counts as a change.
  - O(state=failed) takes the step of O(run) back, if it has one, and notes that run.
  - O(state=seen) tells which run was the last one.
  - O(state=undone) takes the last run back. It downloads nothing, and each call goes back one more. Until
    O(state=settled), O(state=redone) leads forward again.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
options:
  path:
    description: The environment's folder, or the link to it.
    type: path
    required: true
  state:
    description: What to do.
    type: str
    choices: [begun, finished, failed, seen, undone, settled, redone]
    required: true
  run:
    description: The name of this run, for O(state=begun) and O(state=failed). A later run's sorts after it.
    type: str
    default: "0"
    version_added: 0.3.0
  with_build:
    description: For O(state=begun), also keep torch and ROCm. If these change without it, no step is left to undo.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Undo the last change
  gfxlab.rocm.env_history:
    path: ~/.conda/envs/rocm-pytorch
    state: undone
"""

RETURN = r"""
step:
  description: The name of the step, or null if none is kept.
  returned: success
  type: str
lines:
  description: What was undone, in words. With no step to undo, what a switch to the previous version would do.
  returned: success
  type: list
  elements: str
goes_back:
  description: Whether there is a step or a version to go back to.
  returned: when O(state=undone)
  type: bool
  version_added: 0.3.0
previous:
  description: With O(state=undone), the version to switch to, if that is what goes back by one run.
  returned: success
  type: str
  version_added: 0.3.0
run:
  description: The last run that has changed the environment or has tried to. Empty if none is known.
  returned: when O(state=seen)
  type: str
  version_added: 0.3.0
exists:
  description: Whether there is anything at O(path).
  returned: when O(state=seen)
  type: bool
  version_added: 0.3.0
"""

from functools import partial
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._env.rollback import STATES, ensure


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "path": {"type": "path", "required": True},
            "state": {"type": "str", "choices": list(STATES), "required": True},
            "run": {"type": "str", "default": "0"},
            "with_build": {"type": "bool", "default": False},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )
    params = module.params
    options = {"with_build": params["with_build"], "check_mode": module.check_mode}
    finish(module, partial(ensure, Path(params["path"]), params["state"], params["run"], **options))


if __name__ == "__main__":
    main()
