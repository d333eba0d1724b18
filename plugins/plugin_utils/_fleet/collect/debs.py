"""Download on the controller the system packages that a host would, from a copy of that host's sources and state."""

from __future__ import annotations

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....module_utils._base.download import download
from ....module_utils._system.keys import fetch_key
from ....module_utils._system.packages.apt import Apt
from ....module_utils._system.packages.base import file_name
from .store import Store, short


def collect(store: Store, need: Mapping[str, Any], state: Mapping[str, str], timeout: float) -> dict[str, Path]:
    manager, source = Apt(timeout), need["source"]
    files = {path: base64.b64decode(data) for path, data in state.items()}
    files |= {each["path"]: each["content"].encode() for each in source.get("files", [])}
    sources = sorted(each for each in files.items() if each[0] != manager.state_file)  # like hosts share their lists
    root, archives = store.work / f"apt-{short(sources)}", store.folder / "debs" / need["folder"]
    with store.once(root) as is_due:
        if is_due and (key := source.get("key")):
            files[key["path"]] = fetch_key(key["url"], key["fingerprint"])
        manager = manager.copy_of_host(root, files)
        manager = manager.refreshed() if is_due else manager
    deb = need["deb"] and download(need["deb"]["url"], archives / file_name(need["deb"]["url"]), need["deb"]["sha256"])
    found = manager.download([*need["packages"], *([str(deb)] if deb else [])], archives)
    return found | ({deb.name.replace("%", "_"): deb} if deb else {})
