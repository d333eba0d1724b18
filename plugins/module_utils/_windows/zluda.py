"""Put ZLUDA in place of NVIDIA's libraries in a Windows environment, and take it out again."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._base import fileio, interop
from .._base.download import download
from .._base.errors import UserError
from .._base.owned import receipts, rule
from .._base.owned.proofs import is_start_of
from .._base.owned.receipts import Receipts
from .._base.resource import Difference, Resource
from .._base.workspace import downloads, workspace
from .._env import hooks, proven
from .._observe.env.contents import installed, prefix_of, read_text, versions_in
from .._observe.env.zluda_files import FOLDER, SWAPS, TORCH_LIBRARIES, backup_of, is_swapped
from . import hip_sdk

_RECEIPT = "release.txt"


@dataclass(frozen=True)
class Zluda(Resource):
    python: Path
    sdk: Path
    url: str
    sha256: str
    rocblas_pack: Mapping[str, Any] | None

    def differences(self) -> list[Difference]:
        prefix, pack = prefix_of(self.python), self.rocblas_pack
        due = {
            "rocBLAS pack": pack and hip_sdk.ensure_pack(self.python, self.sdk, pack, check_mode=True),
            "ZLUDA": read_text(prefix / FOLDER / _RECEIPT) != _release(self.url),
            "replacement of torch's libraries": not all(is_swapped(prefix, name) for name in SWAPS),
            "settings for torch": receipts.ensure_texts(prefix, self._hook(), check_mode=True)["changed"],
            "HIP_PATH and Path": not self.python.exists()
            or hip_sdk.ensure_variables(self.python, self.sdk, check_mode=True),
        }
        return [Difference("zluda", name, f"set up ZLUDA: {name}", True) for name in due if due[name]]

    def apply(self, found: Sequence[Difference]) -> None:
        prefix = prefix_of(self.python)
        if not versions_in(prefix).get("torch", "").endswith("+cu118"):
            raise UserError(f"{prefix} has no torch for CUDA 11.8, which ZLUDA needs. Install that first.")
        if self.rocblas_pack:
            hip_sdk.ensure_pack(self.python, self.sdk, self.rocblas_pack, check_mode=False)
        if any(each.subject == "ZLUDA" for each in found):
            _install_release(prefix, self.url, self.sha256)
        _swap(prefix)
        receipts.ensure_texts(prefix, self._hook(), check_mode=False)
        hip_sdk.ensure_variables(self.python, self.sdk, check_mode=False)

    def ensure(self, *, check_mode: bool) -> dict[str, Any]:
        return {"steps": [each.subject for each in self.differences()], **super().ensure(check_mode=check_mode)}

    def _hook(self) -> dict[Path, str]:
        prefix = prefix_of(self.python)
        paths = (prefix / FOLDER, self.sdk, backup_of(prefix, "nvrtc.dll"))
        return _hook(prefix, tuple(map(interop.for_windows, paths)))


def _hook(prefix: Path, arguments: tuple[str, ...]) -> dict[Path, str]:
    return {prefix / name: text for name, text in hooks.texts("Lib/site-packages", "zluda", arguments).items()}


def _release(url: str) -> str:
    """Name a release in a way that is the same on any mirror."""
    return "/".join(url.split("/")[-2:])


def _install_release(prefix: Path, url: str, sha256: str) -> None:
    receipt, name = prefix / FOLDER / _RECEIPT, _release(url)
    with workspace() as scratch:
        archive = download(url, downloads(scratch) / "zluda.zip", sha256)
        try:
            with zipfile.ZipFile(archive) as opened:
                files = {Path(each).name: opened.read(each) for each in opened.namelist() if each.endswith(".dll")}
        except zipfile.BadZipFile as error:
            remedy = "Check the network and the proxy, then run again."
            raise UserError(f"{url} is damaged: {error}.", remedy, id="download_damaged") from None
    if missing := sorted({"nvcuda.dll", "nvml.dll", *SWAPS} - set(files)):
        raise UserError(f"{url} has no {', '.join(missing)}. It is not the ZLUDA that the catalog describes.")
    remove(prefix)
    Receipts(prefix).write({**{receipt.with_name(file): data for file, data in files.items()}, receipt: name.encode()})


def _swap(prefix: Path) -> None:
    """Replace torch's libraries with ZLUDA's, and return whether any changes. Each replaces an older backup."""
    for name in [name for name in SWAPS if not is_swapped(prefix, name)]:
        target = prefix / TORCH_LIBRARIES / SWAPS[name]
        if target.exists():
            backup, own = backup_of(prefix, name), Receipts(prefix)
            listed = (proof for path, proof in proven.of_pip(installed(prefix).values()) if path == target)
            is_torchs = rule.holds(target, *listed)
            rule.make_room(backup, prefix, own.proof, is_start_of(target))
            rule.move(target, backup)
            own.adopt([backup] if is_torchs else [])
        fileio.replace(target, (prefix / FOLDER / name).read_bytes())


def remove(prefix: Path) -> None:
    receipts.ensure_texts(prefix, _hook(prefix, ()), check_mode=False)
    for name in SWAPS:
        target, backup = prefix / TORCH_LIBRARIES / SWAPS[name], backup_of(prefix, name)
        rule.remove(target, is_start_of(prefix / FOLDER / name))
        if backup.exists() and "torch" in installed(prefix):
            rule.move(backup, target)
        rule.remove(backup, is_start_of(target))
    backups = [backup_of(prefix, name) for name in SWAPS]
    Receipts(prefix).write(dict.fromkeys([*backups, *(prefix / FOLDER).glob("*")]))
    rule.remove_if_empty([prefix / FOLDER, (prefix / FOLDER).parent, prefix / "share"])
