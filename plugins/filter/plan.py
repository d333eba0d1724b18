"""The planner as a filter."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..module_utils._formats.facts import Facts
from ..plugin_utils._plan import planner
from ..plugin_utils._request.request import parse

DOCUMENTATION = r"""
name: plan
short_description: Make a plan from facts and settings
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description: Answers "what if" without touching a host or reading any variable.
positional: settings
options:
  _input:
    description: C(ansible_facts.rocm), or the C(facts) of a report.
    type: dict
    required: true
  settings:
    description: C(rocm_*) settings by name.
    type: dict
"""

EXAMPLES = r"""
verdict: "{{ (ansible_facts.rocm | gfxlab.rocm.plan({'rocm_version': '7.2'})).verdict }}"
"""

RETURN = r"""
_value:
  description: The plan, with its findings.
  type: dict
"""


def plan(facts: Facts, settings: Mapping[str, Any] | None = None) -> dict[str, Any]:
    return planner.plan(facts, parse(settings or {})).public()


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"plan": plan}
