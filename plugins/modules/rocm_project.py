#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_project
short_description: Choose the build for a uv project (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Looks at the host, and turns the plan into the options of M(gfxlab.rocm.uv_project). It changes nothing.
  - Fails, with the reason, where no build can be given to a project.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
options: {}
"""

EXAMPLES = r"""
- name: Choose the build for the thesis
  gfxlab.rocm.rocm_project:
  vars:
    rocm_project_folder: ~/thesis
"""

RETURN = r"""
step:
  description: What the role C(rocm_project) is to do. Its fields may change.
  returned: success
  type: dict
"""
