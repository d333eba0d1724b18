"""What the kernel has logged about the GPU since it started."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Sequence

from ..._base.host import Host

_ABOUT_GPU = re.compile(r"amdgpu|amdkfd|\bkfd\b|amdttm")
_TROUBLE = re.compile(r"(?i)fault(?<!default)|timeout|fail|error|reset|hang|unknown parameter|lost|rejects|denied")
_KEPT, _WIDTH = 40, 300


def log(host: Host) -> list[str]:
    """Return the lines of the kernel log, or an empty list if this user may not read it."""
    return list(_buffer(host)) or _journal(host)


def gpu_messages(lines: list[str]) -> list[str] | None:
    """Return the latest log lines about GPU trouble, one of each kind, or None if there is no log."""
    about = (line[:_WIDTH] for line in lines if _ABOUT_GPU.search(line) and _TROUBLE.search(line))
    kinds = {re.sub("0x[0-9a-fA-F]+|[0-9]+", "", line): line for line in about if "ommand line:" not in line}
    return list(kinds.values())[-_KEPT:] if lines else None


def resets(lines: Sequence[str], address: str) -> int:
    """Return how often the card at this PCI address has been reset. sysfs has no counter for that."""
    return sum("GPU reset begin!" in line and address in line for line in lines)


def _buffer(host: Host) -> Iterator[str]:
    """Yield the kernel's messages from /dev/kmsg. Each read gives one record, until none is left."""
    with contextlib.suppress(OSError), open(host.path("/dev/kmsg"), "rb", buffering=0) as stream:
        os.set_blocking(stream.fileno(), False)
        while records := stream.read(2**16):
            yield from re.findall(r"^[0-9]+,[^;\n]*;(.*)", records.decode("utf-8", "replace"), re.MULTILINE)


def _journal(host: Host) -> list[str]:
    """Return the kernel's messages from journalctl. On Ubuntu and Debian, group adm may read it, but not /dev/kmsg."""
    program = host.which("journalctl")
    return host.run([program, "--dmesg", "--quiet", "--output=cat"]).stdout.splitlines() if program else []
