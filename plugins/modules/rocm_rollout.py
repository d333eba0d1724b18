#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_rollout
short_description: Choose the canaries of a rollout, and make other hosts wait for them (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller, after M(gfxlab.rocm.rocm_plan) has run for every host of the play. Use it with C(run_once).
  - The hosts whose variable C(rocm_canary) is true are canaries for all. If there is none, the first idle host of
    each kind that has changes to make is the canary for its kind.
notes:
  - This module only serves the collection's roles and playbooks. Use those instead.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
options:
  after:
    description: Instead of choosing, check these canaries by their C(rocm_run_result).
    type: list
    elements: str
  undone:
    description: Instead, describe a host that has gone back. These are the lines of M(gfxlab.rocm.env_history).
    type: list
    elements: str
  done:
    description: With O(undone), the steps that stay done.
    type: list
    elements: str
    version_added: 0.3.0
  since:
    description: Instead, plan again. RV(done) has the steps of this earlier plan that are done.
    type: dict
    version_added: 0.3.0
  last_run:
    description: Instead, choose the environments that a rollback takes back, from what each host has seen.
    type: bool
    version_added: 0.3.0
  validation:
    description: With O(undone), the result of M(gfxlab.rocm.hip_validate) afterwards.
    type: dict
  own_failure:
    description: Instead, describe a host on which a task of C(rocm_tasks_after) has failed with these words.
    type: str
  endings:
    description: Instead, list how the run has ended on each host.
    type: bool
"""

EXAMPLES = r"""
- name: Choose the canaries
  gfxlab.rocm.rocm_rollout:
  run_once: true
  register: rollout
"""

RETURN = r"""
canaries:
  description: The hosts that go first.
  returned: without O(after)
  type: list
  elements: str
gates:
  description: For each host that has to wait, its canaries.
  returned: without O(after)
  type: dict
batches:
  description: For each other host that is ready, the number of its batch.
  returned: without O(after)
  type: dict
done:
  description: The steps, in words.
  returned: with O(since)
  type: list
  elements: str
  version_added: 0.3.0
envs:
  description: The names of those environments.
  returned: with O(last_run)
  type: list
  elements: str
  version_added: 0.3.0
table:
  description: The lines of that list.
  returned: with O(endings)
  type: list
  elements: str
run:
  description: Empty if all have passed; else the C(outcome) and the C(findings) for the host that is held back.
  returned: with O(after)
  type: dict
"""
