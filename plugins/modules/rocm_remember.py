#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_remember
short_description: Change the settings that are saved for an environment (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller. Settings are saved only for a command of C(gfxlab) without an inventory.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
options:
  state:
    description:
      - V(saved) adds the given settings to those of the planned environment, and V(restored) brings back those that it
        had in the state to which it was rolled back.
      - V(forgotten) removes O(names). V(dropped) removes the files of environments that have been uninstalled.
    type: str
    choices: [saved, restored, forgotten, dropped]
    required: true
  names:
    description: The settings to forget, or V(all).
    type: list
    elements: str
    default: []
  path:
    description: The environment, for O(state=restored). For O(state=dropped), only this one.
    type: str
  name:
    description: For O(state=dropped), only the environment of this name.
    type: str
"""

EXAMPLES = r"""
- name: Save the settings
  gfxlab.rocm.rocm_remember:
    state: saved
"""

RETURN = r"""
lines:
  description: What to tell the user.
  returned: success
  type: list
  elements: str
"""
