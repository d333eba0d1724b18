#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: rocm_inspection_info
short_description: Read the files and settings that the doctor needs (internal)
version_added: 0.3.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - Does what M(gfxlab.rocm.rocm_facts) does, and also reads start-up files, the files of torch, apt's sources, MIOpen's
    caches and C(.wslconfig). It draws no conclusions; M(gfxlab.rocm.rocm_diagnose) does.
  - Nothing in the environment is imported or run.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common.read_only
  - gfxlab.rocm._common.query
options:
  search:
    description:
      - Look for an environment that has a torch, in this order, the active one, O(env_path), and the one in the
        user's home whose torch is newest.
    type: bool
    default: false
  census:
    description: Also do what M(gfxlab.rocm.rocm_census_info) does, and return that in RV(inspection).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Find the user's environment and read it
  gfxlab.rocm.rocm_inspection_info:
    search: true
  register: found
"""

RETURN = r"""
facts:
  description: What M(gfxlab.rocm.rocm_facts) calls C(rocm).
  returned: always
  type: dict
inspection:
  description: C(torch), the C(assignments) of variables with file and line, C(apt_sources), C(other_envs) and more.
  returned: always
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.host import Host
from ..module_utils._catalog.catalog import load
from ..module_utils._observe import census, homes
from ..module_utils._observe.detect.observe import QUERY_OPTIONS, Query
from ..module_utils._observe.inspect.observe import inspect


def main() -> None:
    options = {**QUERY_OPTIONS, **{name: {"type": "bool", "default": False} for name in ("search", "census")}}
    module = AnsibleModule(argument_spec=options, supports_check_mode=True)
    host, query = Host(timeout=module.params["timeout"]), Query.from_options(module.params)
    facts, inspection = inspect(host, load(), query, search=module.params["search"])
    if module.params["census"]:
        near = [facts["env"]["path"], *(each["env"]["path"] for each in facts["other_envs"])]
        inspection["census"] = census.observe(homes.every(), near)
    module.exit_json(changed=False, facts=facts, inspection=inspection)


if __name__ == "__main__":
    main()
