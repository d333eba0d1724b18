"""Keep the tests from changing the machine that runs them.

The product installs and removes packages, edits groups and undoes a record. A test that ran it in the wrong place would
do that to a real workstation. So the tests get a view of the file systems in which they cannot.
"""

import atexit
import ctypes
import os
import shutil
import struct
import tempfile
from pathlib import Path

from tools.launcher.workspace import CACHE, CHECKOUT

MACHINE = "LAB_MACHINE"  # in a sealed process, this variable names the mount namespace that was left
# What setup has noted on this machine, and the ways to its services and to Windows.
_HIDDEN = "/var/lib/gfxlab-rocm /run/lock /run/systemd/system /run/WSL".split()
_HIDDEN_AT_HOME = ".local/state/gfxlab-rocm .config/gfxlab-rocm".split()
_WRITABLE = "/proc /sys /dev /tmp /var/tmp".split()

_libc = ctypes.CDLL(None, use_errno=True)
_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE = 442, -100, 0x8000


def seal():
    """Make the machine read-only for this process and its children, and give them a throwaway copy of the home.

    Temporary folders, the checkout and the lab's cache stay writable. The process must not have a second thread yet.
    """
    if MACHINE in os.environ:
        return
    outside, home = os.open("/proc/self/ns/mnt", os.O_RDONLY), Path.home()
    CACHE.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix="gfxlab-rocm-tests-", dir="/var/tmp"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    _leave_the_machines_mounts()
    kept = {path: os.open(path, os.O_PATH) for path in (CACHE, CHECKOUT)}
    for number, folder in enumerate((home, "/var/cache") if os.geteuid() == 0 else (home,)):
        changes, work = scratch / f"changes-{number}", scratch / f"work-{number}"
        for each in (changes, work):
            each.mkdir()
        _mount("overlay", folder, "overlay", 0, f"lowerdir={folder},upperdir={changes},workdir={work}")
        kept = {folder: None, **kept}
    writable = {**dict.fromkeys((*_WRITABLE, tempfile.gettempdir())), **kept}
    for path, real in writable.items():
        _mount(path if real is None else f"/proc/self/fd/{real}", path, "", _BIND | _RECURSIVE)
    _set_read_only("/", True)
    for path in writable:
        _set_read_only(path, False)
    for path in filter(os.path.isdir, (*_HIDDEN, *(home / name for name in _HIDDEN_AT_HOME))):
        _mount("lab", path, "tmpfs", 0)
    os.chdir(os.getcwd())  # or it would still be on the old mount
    os.environ[MACHINE] = f"/proc/{os.getpid()}/fd/{outside}"


def on_the_machine():
    """Return the words that start a command outside the seal. Only the lab's own programs are installed so."""
    return ["nsenter", f"--mount={os.environ[MACHINE]}"] if MACHINE in os.environ else []


def _leave_the_machines_mounts():
    """An ordinary user needs a user namespace for that. sudo does not work in it."""
    user, group = os.geteuid(), os.getegid()
    _require(_libc.unshare(_NEW_MOUNTS | (_NEW_USERS if user else 0)), "making a namespace")
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items() if user else ():
        Path("/proc/self", name).write_text(text)
    _mount("none", "/", "", _RECURSIVE | _PRIVATE)


def _mount(source, target, kind, flags, options=""):
    source, target, kind, options = map(os.fsencode, (source, target, kind, options))
    _require(_libc.mount(source, target, kind, ctypes.c_ulong(flags), options), f"mounting {target.decode()}")


def _set_read_only(path, is_on):
    """An ordinary user cannot make a mount writable that the machine has read-only, so then only the top one is."""
    attributes = struct.pack("4Q", is_on, not is_on, 0, 0)
    for depth in (_AT_RECURSIVE, 0)[: 1 if is_on else 2]:
        arguments = (_AT_CWD, os.fsencode(path), depth, attributes, ctypes.c_size_t(len(attributes)))
        if (result := _libc.syscall(_MOUNT_SETATTR, *arguments)) == 0:
            return
    _require(result, f"protecting {path}")


def _require(result, what):
    if result:
        raise RuntimeError(
            f"The tests cannot shut themselves off from this machine: {what} failed with "
            f"'{os.strerror(ctypes.get_errno())}'. They need Linux 5.12 or later, and root or user namespaces."
        )
