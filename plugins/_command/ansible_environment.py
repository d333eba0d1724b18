"""The variables that configure Ansible for our playbooks. It would ignore an ansible.cfg under /mnt/c."""

from __future__ import annotations

import locale
import os
from pathlib import Path


def variables(collections: Path, *, is_verbose: bool = False) -> dict[str, str]:
    """Return the whole environment for Ansible. ``collections`` holds the folder ansible_collections with ours."""
    defaults = {
        "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
        "ANSIBLE_LOCALHOST_WARNING": "false",
        "ANSIBLE_PYTHON_INTERPRETER": "auto_silent",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONWARNINGS": "ignore:DSA is deprecated",  # from ansible-core 2.19's own imports
    }
    if not is_verbose:
        defaults["ANSIBLE_STDOUT_CALLBACK"] = "gfxlab.rocm.concise"
    paths = (str(collections), os.environ.get("ANSIBLE_COLLECTIONS_PATH", "~/.ansible/collections"))
    found = {**defaults, **os.environ, **_usable_locale(), "ANSIBLE_COLLECTIONS_PATH": ":".join(paths)}
    return {**found, "NO_COLOR": "1"} if os.environ.get("NO_COLOR") else found  # Ansible takes only a true value


def _usable_locale() -> dict[str, str]:
    """Return LC_ALL=C.UTF-8 if the locale is missing or not UTF-8, as can happen in WSL. Ansible would stop."""
    before = locale.setlocale(locale.LC_ALL)
    try:
        locale.setlocale(locale.LC_ALL, "")
        is_usable = locale.nl_langinfo(locale.CODESET) == "UTF-8"
    except locale.Error:
        is_usable = False
    locale.setlocale(locale.LC_ALL, before)
    return {} if is_usable else {"LC_ALL": "C.UTF-8"}
