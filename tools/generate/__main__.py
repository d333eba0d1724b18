"""Rewrite the generated files. A test fails when they are out of date."""

from __future__ import annotations

from ..launcher.workspace import CHECKOUT
from .files import generated

for name, text in generated().items():
    path = CHECKOUT / name
    if not path.exists() or path.read_text("utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        print(f"wrote {name}")
