#!/usr/bin/python
# Copyright: The gfxlab.rocm maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: env_app
short_description: Unpack an application in an environment, and write the commands that start it (internal)
version_added: 0.2.0
author: The gfxlab.rocm maintainers (!UNKNOWN)
description:
  - All files are inside the environment. It uses no network in check mode, or when the release is already there.
  - When another release comes, a file that somebody has edited is moved aside and named. Added files stay.
extends_documentation_fragment:
  - gfxlab.rocm._common.internal
  - gfxlab.rocm._common
  - gfxlab.rocm._common.user
  - gfxlab.rocm._common.timeout
  - gfxlab.rocm._common.network
  - gfxlab.rocm._common.bundle
  - gfxlab.rocm._downloads
options:
  python:
    description: The environment's interpreter. In WSL it may be a C(python.exe), by its Linux path.
    type: path
    required: true
  name:
    description: The application.
    type: str
    required: true
  url:
    description: A C(.zip) or a tar archive.
    type: str
    default: ""
  sha256:
    description: Its checksum, if one is published.
    type: str
    default: ""
  overlays:
    description: The names of archives beside O(url), to unpack over it.
    type: list
    elements: str
    default: []
  sha256_list:
    description: The name of a file beside O(url) that has the other checksums.
    type: str
    default: ""
  left_out:
    description: Patterns for the archives' files that are not needed.
    type: list
    elements: str
    default: []
  models:
    description: The text of the file that a command names as C({models}).
    type: str
    default: ""
  for_owner:
    description: Make O(folders) now, for the environment's owner.
    type: bool
    default: false
  general_index_url:
    description: The index from which to take what unpacks a C(.zst). By default that of pip's settings.
    type: str
  commands:
    description: For each command, the words to run. They may hold C({python}), C({files}) and C({data}).
    type: dict
    default: {}
  data:
    description: The folder for models and output. A leading C(~) is the home of whoever starts a command.
    type: str
    default: "~"
  folders:
    description: Those that a command makes in O(data).
    type: list
    elements: str
    default: []
  libraries:
    description: Folders under C(site-packages) that the loader must search.
    type: list
    elements: str
    default: []
  overrides:
    description: Pins to install in place of those that torch asks for.
    type: list
    elements: str
    default: []
  index_url:
    description: The index that has them.
    type: str
"""

EXAMPLES = r"""
- name: Add llama.cpp
  gfxlab.rocm.env_app:
    python: "{{ ansible_facts.rocm_plan.env.python }}"
    name: llama_cpp
    url: https://github.com/ggml-org/llama.cpp/releases/download/b12500/llama-b12500-bin-ubuntu-vulkan-x64.tar.gz
    commands:
      llama-server: ["{files}/llama-server"]
"""

RETURN = ""


from ansible.module_utils.basic import AnsibleModule

from ..module_utils._base.module import manage
from ..module_utils._base.networking import NETWORK_OPTION
from ..module_utils._base.progress import PROGRESS_OPTION
from ..module_utils._env.application import Application
from ..module_utils._formats.bundle import BUNDLE_OPTION, Bundle


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "python": {"type": "path", "required": True},
            "name": {"type": "str", "required": True},
            "url": {"type": "str", "default": ""},
            "sha256": {"type": "str", "default": ""},
            "overlays": {"type": "list", "elements": "str", "default": []},
            "sha256_list": {"type": "str", "default": ""},
            "left_out": {"type": "list", "elements": "str", "default": []},
            "models": {"type": "str", "default": ""},
            "for_owner": {"type": "bool", "default": False},
            "general_index_url": {"type": "str"},
            "commands": {"type": "dict", "default": {}},
            "data": {"type": "str", "default": "~"},
            "folders": {"type": "list", "elements": "str", "default": []},
            "libraries": {"type": "list", "elements": "str", "default": []},
            "overrides": {"type": "list", "elements": "str", "default": []},
            "index_url": {"type": "str"},
            "timeout": {"type": "int", "default": 14400},
            "user": {"type": "str"},
            "network": NETWORK_OPTION,
            "bundle": BUNDLE_OPTION,
            "progress_file": PROGRESS_OPTION,
        },
        supports_check_mode=True,
    )
    manage(module, Application, bundle=Bundle.from_option(module.params["bundle"]))


if __name__ == "__main__":
    main()
