#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_targets
short_description: Refuse a host pattern or a tag with which a playbook would do nothing (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller. Ansible itself calls a run without hosts or tasks a success.
  - Tags are checked only where the command names a playbook of the collection. Another playbook has tags of its own.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options:
  pattern:
    description: The pattern, or the list of patterns, that the playbook is for.
    type: raw
    required: true
  hosts:
    description: The hosts that it matches.
    type: list
    elements: str
    required: true
  needs_host:
    description: Also refuse a group that is empty, and a limit that leaves none of the hosts.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Check the pattern
  gfxlab.rocm.rocm_targets:
    pattern: lab
    hosts: "{{ query('ansible.builtin.inventory_hostnames', 'lab') }}"
"""

RETURN = ""
