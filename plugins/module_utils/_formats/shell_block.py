"""Our marked block in a shell's start-up file."""

from __future__ import annotations

import re

from .._base.errors import UserError

_BEGIN, _END = "# >>> gfxlab.rocm >>>", "# <<< gfxlab.rocm <<<"
_BLOCK = re.compile(rf"^{_BEGIN}\r?\n(?:(?!{_BEGIN}).*\n)*?{_END}(?:\r?\n|\Z)", re.MULTILINE)


def block_in(text: str) -> str:
    return "".join(_BLOCK.findall(text))


def with_block(text: str, script: str) -> str:
    """Return the text with our block added or replaced. An empty script removes the block."""
    block = f"{_BEGIN}\n{script}\n{_END}\n" if script else ""
    if _BLOCK.search(text):
        return _BLOCK.sub(lambda _: block, text)
    if script and _BEGIN in text:
        raise UserError(f"The line {_BEGIN!r} has no matching {_END!r}. Remove that block manually, and run again.")
    return text + ("\n" if block and text and not text.endswith("\n") else "") + block
