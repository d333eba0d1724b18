"""Install and remove system packages, from the host's sources or from a bundle, and record which."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..._base import processes
from ..._base.download import download, sha256_of
from ..._base.module import listing_diff
from ..._base.owned import rule
from ..._base.workspace import SYSTEM_CACHE, downloads, workspace
from ..._formats import record_file as records
from ..._formats.bundle import Bundle
from ..._observe.detect.apt import AT_WORK
from ..._record.files import save_edited
from .apt import Apt, installed, unfinished


def deb_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2]


@dataclass(frozen=True)
class SystemPackages:
    name: Sequence[str]
    absent: Sequence[str]
    deb: Mapping[str, str] | None
    installer: Sequence[str]
    bundle: Bundle | None
    timeout: float

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        """Check mode asks no apt, which could not see a repository that is yet to be added."""
        before, warnings, was_interrupted = installed(), [], os.path.exists(AT_WORK)
        missing = [name for name in self.name if name not in before]
        unwanted = [name for name in self.absent if name in before]
        package, version, *_ = [*deb_name(self.deb["url"]).split("_"), ""] if self.deb else ("", "")
        needs_deb = bool(self.deb) and (before.get(package) != version or bool(self.installer))
        if check_mode:
            after = {name: version for name, version in before.items() if name not in unwanted}
            after |= dict.fromkeys(missing, "") | ({package: version} if needs_deb else {})
            after |= {"what the installer brings": ""} if self.installer else {}
        else:
            if missing or unwanted or needs_deb or self.installer or was_interrupted:
                with workspace(SYSTEM_CACHE) as scratch, _resumable(Apt(self.timeout)):
                    self._apply(missing, unwanted, needs_deb, scratch)
            elif not (self.name or self.absent or self.deb or self.bundle):
                warnings = Apt(self.timeout).update().splitlines()
            after = installed()
        different = {name for name in (*before, *after) if before.get(name) != after.get(name)}
        old, new = ({name: each[name] for name in different & set(each)} for each in (before, after))
        return {
            "changed": bool(different) or was_interrupted,
            "warnings": warnings,
            "diff": listing_diff("system packages", old, new),
        }

    def _apply(self, missing: Sequence[str], unwanted: Sequence[str], needs_deb: bool, scratch: Path) -> None:
        apt = Apt(self.timeout)
        if unwanted:
            _recorded(apt, "purge", *unwanted)
        if not (missing or needs_deb or self.installer):
            return
        scratch.chmod(0o755)  # apt reads as the user _apt
        if self.bundle:
            apt = _only_from(apt, self.bundle.stage(scratch / "bundle", downloads(scratch)))
        complaints = apt.update()
        if missing:
            _recorded(apt, "install", *missing, context=complaints)
        # The bridge comes after ROCm, or it would make a folder of /opt/rocm, where ROCm wants its link.
        if self.deb and needs_deb:
            name = deb_name(self.deb["url"])
            url = (scratch / "bundle" / name).as_uri() if self.bundle else self.deb["url"]
            path = download(url, downloads(scratch) / name, self.deb["sha256"])
            # amdgpu-install's apt sources must win over hand-written ones.
            forced = [each for each in apt.options if "--force-conf" not in each]
            forced += [f"DPkg::Options::=--force-{what}" for what in ("confnew", "confmiss")]
            _recorded(replace(apt, options=forced), "install", "--allow-downgrades", str(path), context=complaints)
            apt.run("ldconfig")
        if self.installer:
            self._run_installer(apt)

    def _run_installer(self, apt: Apt) -> None:
        """What it brings cannot be told beforehand."""
        before = set(installed())
        outcome = apt.run(*self.installer)
        _note(sorted(set(installed()) - before), sorted(before - set(installed())))
        processes.require(outcome, self.installer[0], "Mend what it reports below, then run again.")


@contextlib.contextmanager
def _resumable(apt: Apt) -> Iterator[None]:
    """What we have left half done, we finish. What somebody else has is theirs to judge; the planner stops there."""
    mark = Path(AT_WORK)
    if mark.exists():
        apt.run("dpkg", "--configure", "--pending")  # it fails on what is only half unpacked, which comes next
        if broken := unfinished():
            apt.get("install", "--fix-broken", "--reinstall", *broken)
    is_sound = not unfinished()
    with records.editing(records.location(system=True)):  # which makes the folder, and notes that
        if is_sound:
            mark.touch()
    try:
        yield
    finally:
        if not unfinished():
            rule.remove(mark, rule.is_blank)


def _recorded(apt: Apt, *arguments: str, context: str = "") -> None:
    plan, known = apt.get(*arguments, "--simulate", context=context), installed()
    coming, going = (re.findall(rf"^(?:{verb}) ([^\s:]+)", plan, re.MULTILINE) for verb in ("Inst", "Remv|Purg"))
    save_edited(records.read(records.location(system=True)), apt.edited_files(going))
    _note([name for name in coming if name not in known], going)
    apt.get(*arguments, context=context)


def _note(coming: Sequence[str], going: Sequence[str]) -> None:
    with records.editing(records.location(system=True)) as record:
        records.add(record["removed"], *(name for name in going if name not in record["packages"]))
        records.add(record["packages"], *(name for name in coming if name not in record["removed"]))


def _only_from(apt: Apt, folder: Path) -> Apt:
    """A repository of the staged files, unsigned because the manifest vouches for them. apt's own lists stay."""
    stanzas = []
    for path in sorted(folder.glob("*.deb")):
        fields = processes.require(apt.run("dpkg-deb", "--field", str(path)), "dpkg-deb", "Collect again.").stdout
        stanzas.append(f"{fields}Filename: ./{path.name}\nSize: {path.stat().st_size}\nSHA256: {sha256_of(path)}\n")
    (folder / "Packages").write_text("\n".join(stanzas), "utf-8")
    (folder / "bundle.list").write_text(f"deb [trusted=yes] {folder.as_uri()} ./\n")
    (folder / "lists/partial").mkdir(parents=True)
    places = (
        f"Dir::Etc::SourceList={folder}/bundle.list",
        "Dir::Etc::SourceParts=-",
        f"Dir::State::Lists={folder}/lists",
    )
    return replace(apt, options=(*apt.options, *places, "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache="))
