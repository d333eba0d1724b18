"""Collect conda packages, wheels and archives. The host's Python is installed here, to resolve as it would."""

from __future__ import annotations

import contextlib
import json
import os
import platform
import re
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ....module_utils._base.download import download
from ....module_utils._base.errors import UserError
from ....module_utils._base.host import Host
from ....module_utils._base.latest import download_release
from ....module_utils._base.owned import rule
from ....module_utils._catalog.apps import ZSTANDARD
from ....module_utils._catalog.rows import Download
from ....module_utils._env.app_archives import fetch
from ....module_utils._env.cache import uv_program
from ....module_utils._env.cache.links import Link
from ....module_utils._env.conda import CondaEnv
from ....module_utils._env.installer import INSTALLER, ensure_conda
from ....module_utils._env.installers.base import Source
from ....module_utils._env.installers.pip import Pip
from ....module_utils._env.removal import forget
from ....module_utils._formats.parts import is_part, is_rocm_build
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.detect import python
from .store import Store, short

Need = Mapping[str, Any]
_FIELDS = "name version build build_number depends constrains license md5 sha256 size subdir noarch timestamp".split()


@dataclass(frozen=True)
class Collector:
    store: Store
    miniforge: Download  # for a controller without conda
    timeout: float

    def installer(self, need: Need) -> dict[str, Path]:
        name = urlsplit(need["url"]).path.rpartition("/")[2]
        return {INSTALLER: download_release(need["url"], self.store.folder / "installers" / name, need["sha256"])}

    def conda(self, need: Need) -> dict[str, Path]:
        """Collect the conda packages, and return the files of a channel that has only those."""
        records = [json.loads(path.read_bytes()) for path in sorted(self._environment(need).glob("conda-meta/*.json"))]
        files, folder = {}, self.store.folder / "conda"
        folder.mkdir(exist_ok=True)
        for subdir in ("linux-64", "noarch"):
            index: dict[str, Any] = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": {}}
            for record in (record for record in records if record["subdir"] == subdir):
                name = record["fn"]
                if not (folder / name).exists():
                    shutil.copy(next((self.store.work / "pkgs").rglob(name)), folder / f"{name}.part")
                    (folder / f"{name}.part").replace(folder / name)
                entry = {field: record[field] for field in _FIELDS if record.get(field) not in (None, "")}
                index["packages.conda" if name.endswith(".conda") else "packages"][name] = entry
                files[f"{subdir}/{name}"] = folder / name
            files[f"{subdir}/repodata.json"] = folder / f"repodata-{short(index)}.json"
            files[f"{subdir}/repodata.json"].write_text(json.dumps(index))
        return files

    def wheels(self, need: Need) -> dict[str, Path]:
        """Download a build's wheels and return them. Each index has one folder, so torch is fetched only once."""
        index = need["index_url"] or need["general_index_url"]
        interpreter = self._environment(need["python"]) / "bin/python"
        installer = Pip(interpreter, self.store.work, self.timeout, Source(index))
        folder = self.store.folder / "wheels" / short(index)
        pins = [Pin.parse(text, need["nightly_tag"]) for text in need["requirements"]]
        wanted = [str(self._wheel(pin, folder)) if pin.is_url else pin.text for pin in pins]
        names = installer.download(wanted, folder, prereleases=bool(need["nightly_tag"]))
        return {**{name: folder / name for name in names}, **self._uv(interpreter, need["general_index_url"])}

    def packages(self, need: Need) -> dict[str, Path]:
        """Download the extra pip packages, in versions that fit the build's wheels, and return their files."""
        interpreter, index = self._environment(need["python"]) / "bin/python", need["index_url"]
        pip = Pip(interpreter, self.store.work, self.timeout, Source(index, with_user_indexes=not index))
        folder, beside = self.store.folder / "wheels" / short(index), self.store.work / "beside"
        build = self.store.manifest["sets"].get(need["build"], {})
        rule.remove_scratch(beside)
        beside.mkdir()
        for name, stored in build.items():
            (beside / name).symlink_to(self.store.folder / stored)
        releases = (Link.to(name).release for name in build)
        held = [f"{name}=={version}" for name, version in releases if is_part(name) or is_rocm_build(version)]
        # torch's metadata names an application's override only on the host, so here torch keeps its own pin.
        held += [line for line in need["constraints"] if line not in need["overrides"]]
        (constraints := self.store.work / "constraints").write_text("\n".join(held))
        found = self._uv(interpreter, index)
        for each in need["installs"]:
            # pip wants a hash on every line or on none, and the host checks them.
            lines = [re.sub(r" --hash[ =]\S+", "", line) for line in each["requirements"]]
            names = pip.collect(
                [f"--constraint {constraints.as_uri()}", *lines], beside, folder, dependencies=each["dependencies"]
            )
            found |= {name: folder / name for name in names}
        return found

    def applications(self, need: Need) -> dict[str, Path]:
        """Download the applications' archives, and the wheels that are installed with them."""
        found: dict[str, Path] = {}
        for app in need["apps"]:
            if app["url"]:
                folder = self.store.folder / "apps" / short(app["url"], app["sha256"])
                parts = (app["url"], app["sha256"], app["overlays"], app["sha256_list"])
                found |= {f"{app['name']}/{path.name}": path for path in fetch(*parts, self.store.work, folder)}
            extras = {app["index_url"]: list(app["overrides"])}
            extras.setdefault(app["general_index_url"], []).extend([ZSTANDARD] if app["url"].endswith(".zst") else [])
            for index, lines in (each for each in extras.items() if each[1]):
                installs = [{"requirements": lines, "dependencies": False}]
                alone = {"build": "", "constraints": (), "overrides": (), "python": need["python"]}
                found |= self.packages({**alone, "installs": installs, "index_url": index})
        return found

    def _uv(self, interpreter: Path, index: str | None) -> dict[str, Path]:
        """Download the wheel of uv and return it. If that fails, return nothing: the hosts then install with pip."""
        folder, pattern = self.store.folder / "wheels" / short(index), f"uv-{uv_program.VERSION}-*.whl"
        with contextlib.suppress(UserError):
            if not any(folder.glob(pattern)):
                Pip(interpreter, self.store.work, self.timeout, Source(index)).download(
                    [f"uv=={uv_program.VERSION}"], folder
                )
        return {path.name: path for path in folder.glob(pattern)}

    def _wheel(self, pin: Pin, folder: Path) -> Path:
        path = folder / pin.file_name
        return path if path.exists() else download(pin.text, path, resume=True)

    def _environment(self, need: Need) -> Path:
        if (sys.platform, platform.machine()) != ("linux", "x86_64"):
            raise UserError("Collecting runs the hosts' Python, so the controller has to be Linux on x86_64.")
        prefix = self.store.work / f"env-{short(need['packages'], need['channels'], need['glibc'])}"
        os.environ.update(
            CONDA_PKGS_DIRS=str(self.store.work / "pkgs"), CONDA_OVERRIDE_GLIBC=need["glibc"], CONDA_OVERRIDE_CUDA=""
        )
        options = {name: need[name] for name in ("packages", "channels", "accept_terms")}
        CondaEnv(prefix, self._conda(), absent=[], timeout=self.timeout, **options).ensure(check_mode=False)
        forget(prefix)
        return prefix

    def _conda(self) -> str:
        if found := python.conda(Host(), str(Path.home())):
            return found["executable"]
        prefix, row = self.store.work / "miniforge3", self.miniforge
        if not (prefix / "bin/conda").exists():
            url = self.installer({"url": row.url, "sha256": row.sha256})[INSTALLER].as_uri()
            ensure_conda(prefix, url, row.sha256, timeout=self.timeout, check_mode=False)
            forget(prefix)
        return str(prefix / "bin/conda")
