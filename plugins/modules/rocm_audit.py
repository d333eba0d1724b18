#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_audit
short_description: Compare a host with its settings, for the fleet audit (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller. It calls M(gfxlab.rocm.rocm_inspection_info) once, and makes both the plan and the
    diagnosis from that. A host that cannot be reached does not fail the task.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
"""

EXAMPLES = r"""
- name: Audit the host
  gfxlab.rocm.rocm_audit:
  register: audit

- name: Show what setup would change
  ansible.builtin.debug:
    var: audit.run.drift
"""

RETURN = r"""
run:
  description: The C(outcome), C(audited) or C(unreachable); the C(drift), in words; and the plan's C(findings).
  returned: always
  type: dict
diagnosis:
  description: As M(gfxlab.rocm.rocm_diagnose) returns it, and so is C(step).
  returned: when the host was reached
  type: dict
validate:
  description: Whether validation was asked for, is possible and disturbs no job.
  returned: always
  type: bool
"""
