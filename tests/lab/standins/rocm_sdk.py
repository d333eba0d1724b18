"""The stand-in for AMD's ``rocm_sdk``, which torch asks for its libraries while it is imported."""

import importlib
from pathlib import Path


def find_libraries(*packages):
    """A folder that has lost its ``__init__.py`` can still be imported, but has no ``__file__``."""
    return [Path(importlib.import_module(f"_rocm_sdk_{name}").__file__).parent / "lib" for name in packages]
