#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_plan
short_description: Decide what a host needs
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Makes the plan from the host's facts, the C(rocm_*) variables and the catalog, and sets C(ansible_facts.rocm_plan).
  - Runs on the controller. It calls M(gfxlab.rocm.rocm_facts) only if that has not yet described the same user and
    environment.
  - Every role of the collection starts with it, which is why each works alone.
extends_documentation_fragment:
  - gfxlab.rocm._common.read_only
options:
  role:
    description: Return this role's part of the plan as RV(step), and fail if a blocker concerns that role, or if it
      lacks the work of another.
    type: str
  windows:
    description: Plan the environment on the Windows side of WSL instead.
    type: bool
    default: false
  refresh:
    description: Look at the host again, even if there are facts.
    type: bool
    default: false
  if_missing:
    description: Do nothing if this run has made a plan for the host already.
    type: bool
    default: false
    version_added: 0.3.0
  for_setup:
    description: The host is about to be changed according to the plan, so C(rocm_replay) is refused, as with O(role).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Plan for ROCm 7.2
  gfxlab.rocm.rocm_plan:
  vars:
    rocm_version: "7.2"

- name: Use the environment
  ansible.builtin.command: "{{ ansible_facts.rocm_plan.env.python }} train.py"
  environment: "{{ ansible_facts.rocm_plan.environment }}"
  when: ansible_facts.rocm_plan.verdict == 'ready'
"""

RETURN = r"""
ansible_facts:
  description: C(rocm_plan), with the fields of a report's C(plan) and the C(findings).
  returned: always
  type: dict
not_validated:
  description: What C(rocm_validate) gives as its result if it does not validate.
  returned: when O(role=validate)
  type: dict
  version_added: 0.2.0
step:
  description: What the role is to do. Its fields are private to the collection.
  returned: when O(role) is given
  type: dict
"""
