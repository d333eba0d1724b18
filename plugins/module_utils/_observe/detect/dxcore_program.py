"""Print the PCI ids of the adapters that WSL's libdxcore offers, as the ROCm bridge itself finds them.

This runs as a program of its own, since a call into the Windows driver may crash or hang.
The structures are those of d3dkmthk.h in microsoft/libdxg.
"""

# This runs outside Ansible, where there is no module to log or exit with.
# pylint: disable=ansible-bad-function

from __future__ import annotations

import ctypes
import json
import sys
from ctypes import POINTER, Structure, byref, c_int32, c_uint32, c_void_p

_QUERY_DEVICE_IDS = 31


class Adapter(Structure):
    _fields_ = (
        ("handle", c_uint32),
        ("luid_low", c_uint32),
        ("luid_high", c_int32),
        ("sources", c_uint32),
        ("flag", c_uint32),
    )


class Enumeration(Structure):
    _fields_ = (("count", c_uint32), ("adapters", POINTER(Adapter)))


class Query(Structure):
    _fields_ = (("handle", c_uint32), ("type", c_uint32), ("data", c_void_p), ("size", c_uint32))


def adapter_ids(library: ctypes.CDLL) -> list[tuple[int, int]]:
    enumeration = Enumeration()
    if library.D3DKMTEnumAdapters2(byref(enumeration)) != 0:
        return []
    adapters = (Adapter * enumeration.count)()
    enumeration.adapters = adapters
    if library.D3DKMTEnumAdapters2(byref(enumeration)) != 0:
        return []
    found = []
    for adapter in adapters[: enumeration.count]:
        ids = (c_uint32 * 7)()  # index, vendor, device, subvendor, subsystem, revision, bus type
        query = Query(adapter.handle, _QUERY_DEVICE_IDS, ctypes.addressof(ids), ctypes.sizeof(ids))
        if library.D3DKMTQueryAdapterInfo(byref(query)) == 0:
            found.append((ids[1], ids[2]))
        library.D3DKMTCloseAdapter(byref(c_uint32(adapter.handle)))
    return found


if __name__ == "__main__":
    print(f"\n{json.dumps(adapter_ids(ctypes.CDLL(sys.argv[1])))}", flush=True)
