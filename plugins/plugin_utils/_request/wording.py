"""Name the command that this user has. Our texts say gfxlab, and are put into the user's words when they are shown."""

from __future__ import annotations

import os
import re

VARIABLE = "GFXLAB_ROCM_COMMAND"  # "gfxlab" or "./run". It is not set under the user's own ansible-playbook
_COMMAND = re.compile(r"(?<![\w./-])gfxlab (?=[a-z])")
_FOR_ANSIBLE = {
    r"([\w ]+?) \| gfxlab doctor": r"\1 > log.txt, and then gfxlab doctor log.txt",
    r"gfxlab doctor (FILE|log\.txt)": r"gfxlab doctor -e rocm_error_log=\1",
    r"gfxlab project FOLDER": "gfxlab project -e rocm_project_folder=FOLDER",
    r"gfxlab (setup|plan|windows|project|doctor|collect|freeze|prune|tune)\b": r"ansible-playbook gfxlab.rocm.\1",
}


def command() -> str:
    return os.environ.get(VARIABLE, "")


def for_user(text: str) -> str:
    """Return the text with each of our commands as this user has to type it."""
    if "gfxlab " not in text:
        return text
    if command():
        return _COMMAND.sub(f"{command()} ", text)
    for pattern, replacement in _FOR_ANSIBLE.items():
        text = re.sub(pattern, replacement, text)
    return text
