#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_turn
short_description: Advance a host's turn in a run (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller. It reads C(rocm_run_result), and returns its next value for C(register).
  - A task that is skipped would overwrite that variable, so this one takes no C(when).
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.internal
options:
  event:
    description: What has happened. The methods of the class C(Turn) have these names.
    type: str
    required: true
  details:
    description: The result of the task that tells more about it.
    type: raw
"""

EXAMPLES = r"""
- name: Note that the work is done
  gfxlab.rocm.rocm_turn:
    event: finished
  register: rocm_run_result
"""

RETURN = r"""
outcome:
  description: How the turn has ended. The other keys are private, except C(findings).
  returned: always
  type: str
"""
