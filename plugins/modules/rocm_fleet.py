#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_fleet
short_description: Write the table of the fleet audit (internal)
version_added: 0.1.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Runs on the controller, and writes C(fleet.csv), C(fleet.html), C(fleet.prom) and a new file in C(audits) into the
    folder in the variable C(rocm_report_dir). Use it with C(run_once).
  - Hosts that the run leaves out keep their rows from the audit before.
  - In check mode it writes only the first two, and into the subfolder C(check) if the folder has a real audit.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
options:
  rows:
    description: Each host's C(row) from M(gfxlab.rocm.rocm_report). By default those of the role C(rocm_audit).
    type: list
    elements: dict
  merge:
    description: Audit nothing, and write the three files for the audits in that folder and its subfolders.
    type: bool
    default: false
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Sum up
  gfxlab.rocm.rocm_fleet:
    rows: "{{ ansible_play_batch | map('extract', hostvars, ['saved', 'row']) | list }}"
  run_once: true
"""

RETURN = r"""
stats:
  description: The data for set_stats.
  returned: success
  type: dict
  version_added: 0.3.0
table:
  description: The lines of a table for the terminal.
  returned: success
  type: list
  elements: str
"""
