#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_freeze
short_description: Write a lock file of the environment on the controller (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Lists every conda and pip package of the environment that the C(rocm_*) variables name, and saves that in
    C(rocm_freeze_file). An older file with other content is backed up. The host is only read.
  - Setup builds the same environment from it, with C(rocm_lock).
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
options: {}
"""

EXAMPLES = r"""
- name: Lock the course's environment
  gfxlab.rocm.rocm_freeze:
  vars:
    rocm_env_name: course
    rocm_freeze_file: course.lock.json
"""

RETURN = r"""
path:
  description: The file.
  returned: success
  type: str
lock:
  description: What it holds.
  returned: success
  type: dict
lines:
  description: A summary for people.
  returned: success
  type: list
  elements: str
"""
