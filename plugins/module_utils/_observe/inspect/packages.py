"""What the packages beside torch were built for, from their metadata and the libraries that they link."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ..._catalog.alternatives import ALTERNATIVES
from ..._formats import parts, requirements
from ..._formats.inspection import CUDA_LIBRARY, ROCM_LIBRARY, Package
from ..env.contents import Distribution, installed, read_text
from . import elf

_BINARY = re.compile(r"^(?!/|\.\./)([^,\n\0]+\.so[.0-9]*),", re.MULTILINE)
_CUDA_RUNTIME = re.compile("nvidia-(cuda-runtime|cublas|cudnn)")
_CUDA_ITSELF = re.compile("nvidia-|cuda-")


def beside_torch(prefix: Path) -> Iterator[Package]:
    """Yield the installed packages, other than torch's own, that have to do with a GPU or one version of torch."""
    for name, found in installed(prefix).items():
        if not (name == "torch" or name in parts.TRITONS or parts.is_sdk(name) or _CUDA_ITSELF.match(name)):
            package = _describe(name, found)
            is_listed = any(row.matches(name) for row in ALTERNATIVES)
            if is_listed or name in parts.TRIO or package["links"] or package["torch"] or "+" in found.version:
                yield package


def _describe(name: str, found: Distribution) -> Package:
    files = (found.folder.parent / path for path in _BINARY.findall(read_text(found.folder / "RECORD")))
    linked = [names for path in files if path.is_file() and (names := elf.needed(path)) is not None]
    links = {name for names in linked for name in names if CUDA_LIBRARY.match(name) or ROCM_LIBRARY.match(name)}
    needs = [need for need in map(requirements.parse, found.requirements()) if need and "extra" not in need.marker]
    links |= {need.name for need in needs if _CUDA_RUNTIME.match(need.name)}
    pins = (need.wanted for need in needs if need.name == "torch")
    pin = next((each for each in pins if re.search("==|~=|<", each)), "")
    return Package(name=name, version=found.version, libraries=len(linked), links=sorted(links), torch=pin)
