#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_diagnose
short_description: Find the causes of a broken installation (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller.
  - It calls M(gfxlab.rocm.rocm_inspection_info), reads the file in the variable C(rocm_error_log), and
    combines the two.
  - Sets C(ansible_facts.rocm), and C(ansible_facts.rocm_plan) to the plan for the release that is installed.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options:
  failure:
    description:
      - The result of a failed task, to be explained instead of C(rocm_error_log). The plan is then left as it is.
    type: dict
  for_repair:
    description: The host is about to be changed according to the result, so C(rocm_replay) is refused.
    type: bool
    default: false
  repaired:
    description:
      - The result from before a repair. The log is then not read again, and variables that are set only until
        the next login are reported separately.
    type: dict
"""

EXAMPLES = r"""
- name: Train, and explain a failure
  block:
    - name: Train
      ansible.builtin.command: "{{ ansible_facts.rocm_plan.env.python }} train.py"
  rescue:
    - name: Look for the cause
      gfxlab.rocm.rocm_diagnose:
        failure: "{{ ansible_failed_result }}"
      register: doctor
"""

RETURN = r"""
diagnosis:
  description: The fields of a report's C(diagnosis), and the C(findings), most likely first.
  returned: always
  type: dict
step:
  description: What the role C(rocm_doctor) is to do. Its fields are private to the collection.
  returned: always
  type: dict
"""
