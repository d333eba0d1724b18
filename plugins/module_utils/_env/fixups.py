"""Apply the fix-ups that AMD's wheels need, and take them back. _observe/env/fixups.py says what each one is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from .._base.errors import UserError
from .._base.owned import rule
from .._base.owned.rule import Proven
from .._observe.env.contents import distributions, site_packages
from .._observe.env.fixups import FIXUPS, LIBSTDCXX, OLD_LIBSTDCXX, SYSTEM_LIBSTDCXX
from .proven import of_pip

_LINKS = ("_rocm_sdk_core/lib/librocdxg.so", "torch/lib/libhsa-runtime64.so", "onnxruntime/capi/libonnxruntime.so.1")


def apply(names: Iterable[str], prefix: Path, site: Path) -> None:
    for change in [change for name in names for change in FIXUPS[name](prefix, site)]:
        if change.needs and not change.needs.exists():
            raise UserError(f"{change.needs} is missing, so torch keeps its own copy. Run the role rocm_runtime first.")
        if change.keep_as:
            rule.make_room(change.keep_as, prefix, Path.is_symlink)
            rule.move(change.path, change.keep_as)
        listed = (proof for path, proof in of_pip(distributions(site).values()) if path == change.path)
        rule.make_room(change.path, prefix, Path.is_symlink, *listed)  # tutorials have people copy files there
        if change.link_to:
            change.path.symlink_to(change.link_to)


def proven_in_wheels(site: Path) -> list[Proven]:
    return [(site / name, Path.is_symlink) for name in _LINKS]


def proven(prefix: Path) -> Iterator[Proven]:
    if site := site_packages(prefix):
        yield from proven_in_wheels(site)
    yield prefix / LIBSTDCXX, _is_our_libstdcxx
    yield prefix / OLD_LIBSTDCXX, Path.is_symlink


def restore_libstdcxx(prefix: Path) -> None:
    if (prefix / OLD_LIBSTDCXX).exists() and rule.remove(prefix / LIBSTDCXX, _is_our_libstdcxx):
        rule.move(prefix / OLD_LIBSTDCXX, prefix / LIBSTDCXX)


def _is_our_libstdcxx(path: Path) -> bool:
    return path.readlink() == SYSTEM_LIBSTDCXX
