#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: hip_validate
short_description: Show that an environment's PyTorch computes correctly
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs a probe in the environment's Python. On each GPU it runs the families of kernels that language, diffusion,
    vision and speech models use, in fp32, fp16 and bf16. Results are compared with the CPU's in fp64.
  - The probe gets the variables of a new terminal in which the environment is activated. To learn them, the user's
    shell is started once, with its start-up files. That is not done with O(wrapper) or for a C(python.exe).
  - The probe is a child process. If it hangs and cannot be killed, it keeps running and the module still returns.
  - The task fails when a finding is a blocker. All return values are given then too.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.expected
  - gfxlab.rocm._common.user
options:
  python:
    description: The environment's interpreter. In WSL it may be a C(python.exe), by its Linux path.
    type: path
    required: true
  device:
    description: Whether to check every GPU that PyTorch sees, or the CPU.
    type: str
    choices: [gpu, cpu]
    default: gpu
  timeout:
    description: Seconds that the probe may take. The first run on a GPU compiles kernels.
    type: int
    default: 900
  variables:
    description: Variables for the probe, which win over the login's and the environment's. A null value unsets one.
    type: dict
    default: {}
  framework:
    description:
      - What to check. The others get a product and a convolution in fp32, and are described in RV(torch).
      - With V(none), only the applications in O(expected.apps) are checked.
    type: str
    choices: [pytorch, tensorflow, onnxruntime, jax, none]
    default: pytorch
  deep:
    description: For PyTorch, also train a small network with mixed precision and DataLoader workers.
    type: bool
    default: false
  only_added:
    description:
      - If the last change of the environment has only added pip packages, which cannot affect the others, just import
        them. This needs an earlier validation that has passed.
    type: bool
    default: false
    version_added: 0.3.0
  speed:
    description: After a pass, also measure each GPU as C(rocm-check --speed) does. A slow one gives a warning.
    type: bool
    default: false
    version_added: 0.3.0
  may_retreat:
    description:
      - Do not fail if attention is at fault, and return RV(attention_failure).
      - For a caller that then turns fused attention off, and validates again. It has no effect in check mode.
    type: bool
    default: false
    version_added: 0.3.0
  shared_by:
    description:
      - For a shared environment, its owner. Give it in place of O(user).
      - Root then validates as the user C(nobody), with the groups of the GPU and of the environment's folder.
    type: str
    version_added: 0.3.0
  wrapper:
    description:
      - A command to put before O(python), such as a container's launcher.
      - It must make the working directory available at the same path.
    type: list
    elements: str
    default: []
  progress_file:
    description:
      - A new file that gets a line for the check that is running. It is removed at the end.
      - With C(async) and C(poll) one is chosen for you, and the waiting line shows the check.
    type: path
"""

EXAMPLES = r"""
- name: Validate an environment as its owner
  gfxlab.rocm.hip_validate:
    python: /home/student/.conda/envs/rocm-pytorch/bin/python
    user: student
  become: true
"""

RETURN = r"""
status:
  description:
    - V(passed); V(failed) for a wrong result, build or interpreter; V(crashed); V(timed_out).
    - V(limited) means that no result was wrong, but kernels that only some models need cannot be run. A warning says
      which. It does not fail the task.
    - V(partial) means that O(only_added) has applied, and that the new packages can be imported.
    - V(crashed_at_exit) and V(hung_at_exit) mean that every result was right. They do not fail the task.
  returned: always
  type: str
checks:
  description:
    - Each comparison, with its C(family), C(score) and C(limit). The score is null for NaN and after an C(error).
    - One that is C(skipped) has a C(skip_reason), and has not C(passed).
  returned: always
  type: list
  elements: dict
  sample: [{name: matmul, device: "cuda:0", dtype: fp16, score: 0.00025, limit: 0.01, passed: true, error: null}]
apps:
  description:
    - Each application's C(name), C(title), C(start) command and C(status), which is V(passed), V(failed) or V(not_run).
    - Its C(checks) have a C(name), C(passed), and a C(detail) that says what was measured or what went wrong.
  returned: always
  type: list
  elements: dict
speed:
  description: C(gflops) of an fp32 product on each device, C(cpu_gflops), and their ratio C(speedup).
  returned: always
  type: list
  elements: dict
figures:
  description: For each GPU, what C(rocm-check --speed --json) gives under C(devices).
  returned: with O(speed), after a pass
  type: list
  elements: dict
  version_added: 0.3.0
attention_failure:
  description: The check of attention that has failed, and how.
  returned: with O(may_retreat), if attention is at fault
  type: str
  version_added: 0.3.0
findings:
  description: What is wrong, each with C(id), C(severity), C(summary), C(evidence) and C(remedy).
  returned: always
  type: list
  elements: dict
torch:
  description: C(version), C(hip), C(cuda) and C(path) of the PyTorch that was loaded, or null.
  returned: always
  type: dict
devices:
  description: C(device), C(name), C(gfx) and the tested C(dtypes) of each device.
  returned: always
  type: list
  elements: dict
output:
  description: The end of what the probe printed.
  returned: always
  type: str
seconds:
  description: How long the probe ran.
  returned: always
  type: float
"""

from functools import partial

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import finish
from ..module_utils._base.progress import say
from ..module_utils._env.validation import EXPECTED_OPTION, validate_environment
from ..module_utils._probe.runner import FRAMEWORKS


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "device": {"type": "str", "choices": ["gpu", "cpu"], "default": "gpu"},
            "timeout": {"type": "int", "default": 900},
            "variables": {"type": "dict", "default": {}},
            "framework": {"type": "str", "choices": list(FRAMEWORKS), "default": "pytorch"},
            "deep": {"type": "bool", "default": False},
            "only_added": {"type": "bool", "default": False},
            "speed": {"type": "bool", "default": False},
            "may_retreat": {"type": "bool", "default": False},
            "shared_by": {"type": "str"},
            "wrapper": {"type": "list", "elements": "str", "default": []},
            "expected": EXPECTED_OPTION,
            "progress_file": {"type": "path"},
            "user": {"type": "str"},
        },
        supports_check_mode=True,
    )

    options = {name: value for name, value in module.params.items() if name not in ("user", "progress_file")}
    finish(module, partial(validate_environment, **options, check_mode=module.check_mode, show=say))


if __name__ == "__main__":
    main()
