"""Put ZLUDA in place of NVIDIA's libraries in a Windows environment, and take it out again."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._base import fileio, interop
from .._base.download import download
from .._base.errors import UserError
from .._base.owned import receipts, rule
from .._base.owned.proofs import is_start_of
from .._base.owned.receipts import Receipts
from .._base.workspace import downloads, workspace
from .._env import claims, hooks
from .._observe.env.contents import installed, prefix_of
from .._observe.env.zluda_files import FOLDER, SWAPS, TORCH_LIBRARIES, backup_of, is_swapped
from . import hip_sdk

_RECEIPT = "release.txt"


def ensure_zluda(
    python: Path, sdk: Path, url: str, sha256: str, rocblas_pack: Mapping[str, Any] | None, *, check_mode: bool
) -> dict[str, Any]:
    prefix = prefix_of(python)
    torch = installed(prefix).get("torch")
    if not (check_mode or (torch and torch.version.endswith("+cu118"))):
        raise UserError(f"{prefix} has no torch for CUDA 11.8, which ZLUDA needs. Install that first.")
    paths = (prefix / FOLDER, sdk, backup_of(prefix, "nvrtc.dll"))
    hook = hooks.files(prefix, "zluda", *map(interop.for_windows, paths))
    steps = {
        "rocBLAS pack": rocblas_pack and hip_sdk.ensure_pack(python, sdk, rocblas_pack, check_mode=check_mode),
        "ZLUDA": _ensure_release(prefix, url, sha256, check_mode=check_mode),
        "replacement of torch's libraries": _swap(prefix, check_mode=check_mode),
        "settings for torch": receipts.ensure_texts(prefix, hook, check_mode=check_mode)["changed"],
        "HIP_PATH and Path": not python.exists() or hip_sdk.ensure_variables(python, sdk, check_mode=check_mode),
    }
    done = [name for name, changed in steps.items() if changed]
    return {
        "changed": bool(done),
        "steps": done,
        "diff": {"before": "", "after": "".join(f"{each}\n" for each in done)},
    }


def _ensure_release(prefix: Path, url: str, sha256: str, *, check_mode: bool) -> bool:
    receipt, name = prefix / FOLDER / _RECEIPT, "/".join(url.split("/")[-2:])  # the same on any mirror
    if receipt.exists() and receipt.read_text() == name:
        return False
    if check_mode:
        return True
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
    return True


def _swap(prefix: Path, *, check_mode: bool) -> bool:
    """A library that is not ZLUDA's is that of the torch that is there now, and so replaces an older backup."""
    due = [name for name in SWAPS if not is_swapped(prefix, name)]
    for name in () if check_mode else due:
        target = prefix / TORCH_LIBRARIES / SWAPS[name]
        if target.exists():
            backup, own = backup_of(prefix, name), Receipts(prefix)
            listed = (proof for path, proof in claims.of_pip(installed(prefix).values()) if path == target)
            is_torchs = rule.holds(target, *listed)
            rule.make_room(backup, prefix, own.proof, is_start_of(target))
            rule.move(target, backup)
            own.adopt([backup] * is_torchs)
        fileio.replace(target, (prefix / FOLDER / name).read_bytes())
    return bool(due)


def remove(prefix: Path) -> None:
    receipts.ensure_texts(prefix, hooks.files(prefix, "zluda"), check_mode=False)
    for name in SWAPS:
        target, backup = prefix / TORCH_LIBRARIES / SWAPS[name], backup_of(prefix, name)
        rule.remove(target, is_start_of(prefix / FOLDER / name))
        if backup.exists() and "torch" in installed(prefix):
            rule.move(backup, target)
        rule.remove(backup, is_start_of(target))
    backups = [backup_of(prefix, name) for name in SWAPS]
    Receipts(prefix).write(dict.fromkeys([*backups, *(prefix / FOLDER).glob("*")]))
    rule.remove_if_empty([prefix / FOLDER, (prefix / FOLDER).parent, prefix / "share"])
