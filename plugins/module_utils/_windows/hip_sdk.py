"""AMD's HIP SDK for Windows: its installer, a rocBLAS pack, and the user's HIP_PATH and Path."""

from __future__ import annotations

import hashlib
import shutil
import time
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .._base import interop, processes
from .._base.download import checksum_error, sha256_of
from .._base.errors import UserError
from .._base.owned import rule
from .._formats import record_file
from . import admin
from .admin_program import BACKUP

_RECEIPT = "gfxlab-rocm-pack"  # in the library that a pack has brought: the pack's checksum
_NEEDS_RESTART = 3010 % 256


def ensure_sdk(path: Path, installer: Path, sha256: str, timeout: float, *, check_mode: bool) -> dict[str, Any]:
    if (path / "bin/rocblas.dll").exists():
        return {"changed": False}
    _check(installer, sha256)
    if not check_mode:
        log = interop.for_windows(installer.with_suffix(".log"))
        command = interop.elevated(interop.for_windows(installer), "-install", "-log", log)
        outcome = processes.run(command, timeout=timeout, cwd=installer.parent)
        if outcome.returncode != _NEEDS_RESTART:
            processes.require(outcome, "The HIP SDK's installer", f"Click Yes when Windows asks. See {log}.")
        if not (path / "bin/rocblas.dll").exists():
            raise UserError(f"The installer has ended, but {path} has no rocBLAS. See {log}, or run it manually.")
    return {"changed": True, "diff": {"before": "", "after": f"{path}\n"}}


def _check(path: Path, sha256: str) -> None:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Correct the path.")
    if sha256 and (found := sha256_of(path)) != sha256.lower():
        raise checksum_error(path, found, sha256, "Download the file again.")


def ensure_pack(python: Path, sdk: Path, pack: Mapping[str, Any], *, check_mode: bool) -> bool:
    library = sdk / "bin/rocblas/library"
    if (library / _RECEIPT).exists() and (library / _RECEIPT).read_text() == pack["sha256"].lower():
        return False
    _check(Path(pack["path"]), pack["sha256"])
    if check_mode:
        return True
    with admin.scratch_beside(python) as folder:
        _unpack(Path(pack["path"]), folder)
        kernels = [each for each in folder.glob("**/library") if all(any(each.glob(f"*{t}*")) for t in pack["targets"])]
        if len(kernels) != 1:
            wanted = " and ".join(pack["targets"])
            raise UserError(
                f"{pack['path']} has {len(kernels)} 'library' folders with kernels for {wanted}. It must have one."
            )
        (kernels[0] / _RECEIPT).write_text(pack["sha256"].lower())
        # The folder with the receipt comes last, so that an interrupted run is repeated.
        pairs = [
            *((each, sdk / "bin/rocblas.dll") for each in sorted(folder.glob("**/rocblas.dll"))[:1]),
            (kernels[0], library),
        ]
        with record_file.editing(record_file.location(system=False)) as record:
            record_file.add(record["windows_swaps"], *(str(target) for _source, target in pairs))
            names = [_keep_as(target, record["windows_files"]) for _source, target in pairs]
            for source, target in pairs:
                record_file.add(record["windows_files"].setdefault(str(target), []), _fingerprint(source))
        admin.change_files(
            python, "swap", *(path for pair, name in zip(pairs, names, strict=True) for path in (*pair, name))
        )
    return True


def restore_pack(python: Path, targets: Iterable[Path], written: Mapping[str, Any]) -> None:
    admin.change_files(python, "restore", *(path for target in targets for path in (target, _keep_as(target, written))))


def _keep_as(target: Path, written: Mapping[str, Any]) -> Path | None:
    """Return a name to save the target under if somebody changed our copy, and tell the user. Otherwise return None."""
    if not (target.exists() and Path(f"{target}{BACKUP}").exists()) or _fingerprint(target) in written.get(
        str(target), ()
    ):
        return None
    name = Path(f"{target}.{rule.SAVED}-{time.strftime('%Y%m%d-%H%M%S')}")
    rule.notices.append(f"{target} may have been changed by somebody else, so it is kept as {name}.")
    return name


def _fingerprint(path: Path) -> str:
    files = sorted(filter(Path.is_file, (path, *path.glob("**/*"))))
    return hashlib.sha256(
        "".join(f"{each.relative_to(path)} {sha256_of(each)}\n" for each in files).encode()
    ).hexdigest()


def _unpack(archive: Path, folder: Path) -> None:
    """Unpack an archive into the folder, with zipfile or bsdtar. Both refuse to write outside the folder."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder)
    elif program := shutil.which("bsdtar"):
        outcome = processes.run([program, "--no-same-owner", "-xmf", str(archive), "-C", str(folder)], timeout=1800)
        processes.require(outcome, f"Unpacking {archive}", "Give a .7z or .zip archive.")
    else:
        raise UserError(f"{archive} is not a zip file. For a .7z, install libarchive-tools.")


def ensure_variables(python: Path, sdk: Path, *, check_mode: bool) -> bool:
    """Set the Windows user's HIP_PATH, and add the SDK's bin folder to Path. Return whether anything changes."""
    root, before = interop.for_windows(sdk), admin.variables(python, {})
    entries, programs = list(filter(None, (before["Path"] or "").split(";"))), f"{root}\\bin"
    wanted: dict[str, str | None] = {"HIP_PATH": f"{root}\\"} if before["HIP_PATH"] != f"{root}\\" else {}
    if programs.lower() not in (entry.rstrip("\\").lower() for entry in entries):
        wanted["Path"] = ";".join(filter(None, (programs, before["Path"])))
    if wanted and not check_mode:
        with record_file.editing(record_file.location(system=False)) as record:
            if "HIP_PATH" in wanted:
                record["windows_variables"].setdefault("HIP_PATH", {"old": before["HIP_PATH"]})["ours"] = wanted[
                    "HIP_PATH"
                ]
            if "Path" in wanted:
                record_file.add(record["windows_variables"].setdefault("Path", []), programs)
        admin.variables(python, wanted)
    return bool(wanted)


def restore_variables(python: Path, recorded: Mapping[str, Any]) -> None:
    now = admin.variables(python, {})
    kept = [entry for entry in (now["Path"] or "").split(";") if entry not in recorded.get("Path", ())]
    wanted = {"Path": ";".join(kept) or None}
    if "HIP_PATH" in recorded and now["HIP_PATH"] == recorded["HIP_PATH"]["ours"]:
        wanted["HIP_PATH"] = recorded["HIP_PATH"]["old"]
    admin.variables(python, wanted)
