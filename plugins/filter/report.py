"""A host's report as a filter."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._report.host_report import report

DOCUMENTATION = r"""
name: report
short_description: Assemble a host's report
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description: Gives the data that is saved as C(<inventory_hostname>.json), with no password in any URL.
positional: validation, doctor, run, validations
options:
  _input:
    description: C(ansible_facts), after M(gfxlab.rocm.rocm_plan) has run.
    type: dict
    required: true
  validation:
    description: The result of M(gfxlab.rocm.hip_validate).
    type: dict
  doctor:
    description: The result of M(gfxlab.rocm.rocm_diagnose).
    type: dict
  run:
    description: The variable C(rocm_run_result).
    type: dict
  validations:
    description: With several environments, the result of each, as the roles keep them.
    type: list
    elements: dict
    version_added: 0.2.0
"""

EXAMPLES = r"""
findings: "{{ (ansible_facts | gfxlab.rocm.report).findings }}"
"""

RETURN = r"""
_value:
  description: C(schema), C(outcome), C(drift), C(facts), C(plan), C(validation), C(envs), C(diagnosis) and
    C(findings).
  type: dict
"""


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"report": report}
