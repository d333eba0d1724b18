"""Changes that AMD's wheels need after pip has installed them. pip undoes them, so they are checked on every run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .._base.errors import UserError
from .._base.owned import rule
from .._base.owned.rule import Claim
from .._catalog.locations import NEEDED_SYMBOL_VERSION, SYSTEM_HSA_RUNTIME
from .._observe.env.contents import distributions, site_packages
from .claims import of_pip

SYSTEM_LIBSTDCXX = Path("/usr/lib/x86_64-linux-gnu/libstdc++.so.6")
_LIBSTDCXX, _OLD_LIBSTDCXX = "lib/libstdc++.so.6", "lib/libstdc++.so.6.gfxlab-rocm.bak"
_LINKS = ("_rocm_sdk_core/lib/librocdxg.so", "torch/lib/libhsa-runtime64.so", "onnxruntime/capi/libonnxruntime.so.1")


@dataclass(frozen=True)
class Change:
    path: Path
    link_to: Path | None = None  # None removes the path
    keep_as: Path | None = None
    needs: Path | None = None


def _bridge_link(prefix: Path, site: Path) -> list[Change]:
    """The wheel ships librocdxg.so.1. The runtime opens librocdxg.so, and would take the system's, of any age."""
    link = site / "_rocm_sdk_core/lib/librocdxg.so"
    return [Change(link, Path("librocdxg.so.1"))] if Path(f"{link}.1").exists() and not link.exists() else []


def _remove_hsa_runtime(prefix: Path, site: Path) -> list[Change]:
    """The wheel's own runtime looks for /dev/kfd, which WSL lacks."""
    return [Change(path, needs=SYSTEM_HSA_RUNTIME) for path in sorted(site.glob("torch/lib/libhsa-runtime64.so*"))]


def _link_hsa_runtime(prefix: Path, site: Path) -> list[Change]:
    """Wheels before ROCm 6.4.1 must also find the system's runtime where their own was."""
    link = site / "torch/lib/libhsa-runtime64.so"
    removals = [change for change in _remove_hsa_runtime(prefix, site) if change.path != link]
    if not link.parent.is_dir() or (link.is_symlink() and link.readlink() == SYSTEM_HSA_RUNTIME):
        return removals
    return [*removals, Change(link, SYSTEM_HSA_RUNTIME, needs=SYSTEM_HSA_RUNTIME)]


def _system_libstdcxx(prefix: Path, site: Path) -> list[Change]:
    """An old libstdc++ in a conda environment is loaded first, and is too old for the system's runtime."""
    own = prefix / _LIBSTDCXX
    if not own.exists() or NEEDED_SYMBOL_VERSION in own.read_bytes():
        return []
    if not SYSTEM_LIBSTDCXX.exists() or NEEDED_SYMBOL_VERSION not in SYSTEM_LIBSTDCXX.read_bytes():
        return []
    return [Change(own, SYSTEM_LIBSTDCXX, keep_as=prefix / _OLD_LIBSTDCXX)]


def _onnxruntime_link(prefix: Path, site: Path) -> list[Change]:
    """AMD's plugin asks for the library by a name that the wheel does not ship."""
    link, files = site / "onnxruntime/capi/libonnxruntime.so.1", site.glob("onnxruntime/capi/libonnxruntime.so.1.*")
    return [] if link.exists() else [Change(link, Path(file.name)) for file in sorted(files)[-1:]]


FIXUPS: dict[str, Callable[[Path, Path], list[Change]]] = {
    "bridge_link": _bridge_link,
    "remove_hsa_runtime": _remove_hsa_runtime,
    "link_hsa_runtime": _link_hsa_runtime,
    "system_libstdcxx": _system_libstdcxx,
    "onnxruntime_link": _onnxruntime_link,
}


def apply(names: Iterable[str], prefix: Path, site: Path, *, check_mode: bool) -> list[str]:
    """Returns the names of the fix-ups that were due."""
    due = {name: changes for name in names if (changes := FIXUPS[name](prefix, site))}
    for change in [] if check_mode else [change for changes in due.values() for change in changes]:
        if change.needs and not change.needs.exists():
            raise UserError(f"{change.needs} is missing, so torch keeps its own copy. Run the role rocm_runtime first.")
        if change.keep_as:
            rule.make_room(change.keep_as, prefix, Path.is_symlink)
            rule.move(change.path, change.keep_as)
        listed = (proof for path, proof in of_pip(distributions(site).values()) if path == change.path)
        rule.make_room(change.path, prefix, Path.is_symlink, *listed)  # tutorials have people copy files there
        if change.link_to:
            change.path.symlink_to(change.link_to)
    return list(due)


def claims_on_wheels(site: Path) -> list[Claim]:
    return [(site / name, Path.is_symlink) for name in _LINKS]


def claims(prefix: Path) -> Iterator[Claim]:
    if site := site_packages(prefix):
        yield from claims_on_wheels(site)
    yield prefix / _LIBSTDCXX, _is_our_libstdcxx
    yield prefix / _OLD_LIBSTDCXX, Path.is_symlink


def restore_libstdcxx(prefix: Path) -> None:
    if (prefix / _OLD_LIBSTDCXX).exists() and rule.remove(prefix / _LIBSTDCXX, _is_our_libstdcxx):
        rule.move(prefix / _OLD_LIBSTDCXX, prefix / _LIBSTDCXX)


def _is_our_libstdcxx(path: Path) -> bool:
    return path.readlink() == SYSTEM_LIBSTDCXX
