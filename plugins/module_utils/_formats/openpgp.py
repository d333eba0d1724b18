"""Just enough of OpenPGP (RFC 4880) to tell which keys a file holds. Minimal hosts have no gpg."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterator

_ARMOUR = re.compile(rb"-----BEGIN PGP PUBLIC KEY BLOCK-----(.*?)-----END PGP PUBLIC KEY BLOCK-----", re.DOTALL)
_OUR_HEAD = b"-----BEGIN PGP PUBLIC KEY BLOCK-----\nComment: gfxlab.rocm has checked the fingerprint\n\n"
_PRIMARY_KEY = 6
# Signature, user id, subkey, trust and user attribute packets. Any other kind could hide a further key.
_COMPANIONS = {2, 13, 14, 12, 17}


def dearmour(data: bytes) -> bytes:
    """Return a key file in binary form, whether it is ASCII-armoured or binary already."""
    blocks = _ARMOUR.findall(data)
    if not blocks:
        return data
    return b"".join(
        base64.b64decode(b"".join(line for line in block.splitlines() if b":" not in line and line[:1] != b"="))
        for block in blocks
    )


def armour(key: bytes) -> bytes:
    """Return a key in ASCII form, the only one that rpm imports. Add the CRC-24, which older versions require."""
    crc = 0xB704CE
    for byte in key:
        crc ^= byte << 16
        for _bit in range(8):
            crc = (crc << 1) ^ (0x1864CFB if crc & 0x800000 else 0)
    checksum = base64.b64encode(crc.to_bytes(3, "big"))
    return b"%s%s=%s\n-----END PGP PUBLIC KEY BLOCK-----\n" % (_OUR_HEAD, base64.encodebytes(key), checksum)


def fingerprints(data: bytes) -> list[str]:
    """Return the fingerprint of every primary key in a binary key file. Raise ValueError for any other data."""
    found = []
    for tag, body in _packets(data):
        if tag == _PRIMARY_KEY and body[:1] == b"\x04" and len(body) <= 0xFFFF:
            found.append(hashlib.sha1(b"\x99" + len(body).to_bytes(2, "big") + body).hexdigest().upper())
        elif tag not in _COMPANIONS:
            raise ValueError("not a version 4 public key")
    return found


def _packets(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        tag, header, length = _header(data[at : at + 6].ljust(6, b"\0"))
        at += header + length
        if at > len(data):
            raise ValueError("truncated")
        yield tag, data[at - length : at]


def _header(head: bytes) -> tuple[int, int, int]:
    """Return a packet's tag, and the lengths of its header and body."""
    if head[0] & 0xC0 == 0x80 and head[0] & 3 != 3:
        width = 1 << (head[0] & 3)
        return (head[0] >> 2) & 0xF, 1 + width, int.from_bytes(head[1 : 1 + width], "big")
    if head[0] & 0xC0 == 0xC0:
        if head[1] < 192:
            return head[0] & 0x3F, 2, head[1]
        if head[1] < 224:
            return head[0] & 0x3F, 3, ((head[1] - 192) << 8) + head[2] + 192
        if head[1] == 255:
            return head[0] & 0x3F, 6, int.from_bytes(head[2:6], "big")
    raise ValueError("not an OpenPGP packet")


def keys_in(data: bytes) -> list[str]:
    """Return the fingerprints in a binary key file, or in one from ``armour``. apt reads no other armour as a .gpg."""
    try:
        is_ours = data.startswith(_OUR_HEAD) and armour(dearmour(data)) == data
        return fingerprints(dearmour(data) if is_ours else data)
    except ValueError:
        return []
