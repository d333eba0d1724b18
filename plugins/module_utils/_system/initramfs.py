"""Rebuild the initramfs images that load the GPU's memory manager, since each has its own copy of the options."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._base import processes
from .._base.errors import UserError
from .._base.owned import rule
from .._base.resource import Difference, Resource

DUE = "/var/lib/gfxlab-rocm/rocm-initramfs-due"  # an empty file, from before the options change until the rebuild
_SECONDS = 1800
_IMAGE = re.compile(r"initrd\.img-(.+)|initramfs-(.+)\.img")


@dataclass(frozen=True)
class Initramfs(Resource):
    def differences(self) -> list[Difference]:
        return [Difference("initramfs", "", "rebuild the initramfs where it holds ttm")] if os.path.exists(DUE) else []

    def apply(self, found: Sequence[Difference]) -> dict[str, list[str]]:
        return {"rebuilt": rebuild()}


def rebuild() -> list[str]:
    """Rebuild the images of the installed kernels that hold ttm or amdttm, and return their paths."""
    rebuilt = []
    for image in sorted(Path("/boot").glob("init*")):
        kernel = next(filter(None, found.groups()), "") if (found := _IMAGE.fullmatch(image.name)) else ""
        if kernel and os.path.isdir(f"/lib/modules/{kernel}/kernel") and _holds_ttm(image):
            is_debians = image.name.startswith("initrd") and shutil.which("update-initramfs")
            argv = ["update-initramfs", "-u", "-k", kernel] if is_debians else ["dracut", "--force", str(image), kernel]
            remedy = "Fix the error below, such as a full /boot, and run the command again before you reboot."
            processes.require(processes.run(argv, timeout=_SECONDS), " ".join(argv), remedy)
            rebuilt.append(str(image))
    rule.remove(Path(DUE), rule.is_blank)
    return rebuilt


def _holds_ttm(image: Path) -> bool:
    if not (program := shutil.which("lsinitramfs") or shutil.which("lsinitrd")):
        raise UserError(
            f"There is neither lsinitramfs nor lsinitrd to read {image}.", "Install the one for this system."
        )
    listing = processes.require(processes.run([program, str(image)], timeout=_SECONDS), f"{program} {image}")
    return bool(re.search(r"/(amd)?ttm\.ko", listing.stdout))
