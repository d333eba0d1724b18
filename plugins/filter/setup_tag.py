"""The tag for the tasks that every part of setup needs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..plugin_utils._plan.parts import setup_tag

DOCUMENTATION = r"""
name: setup_tag
short_description: Choose the tag for the tasks that every part of setup needs (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - The tag of one of setup's roles, if the run asks for one. Otherwise V(rocm_setup).
  - Unlike V(always), it leaves setup out of a run that asks only for other tags.
options:
  _input:
    description: The variable C(ansible_run_tags).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
tags: ["{{ ansible_run_tags | gfxlab.rocm.setup_tag }}"]
"""

RETURN = r"""
_value:
  description: A tag.
  type: str
"""


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"setup_tag": setup_tag}
