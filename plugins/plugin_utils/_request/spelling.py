"""The setting that a variable may have been meant for. The launcher uses this too, so it imports nothing of ours."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection

_PLAY_NAMES = ("rocm_hosts", "rocm_batch")  # read by a play's keywords
_RESULTS = "plan bootstrap_result doctor_result run_result validate_result wsl_restart_required".split()
_ALIKE = 0.85
COMMON_NAMES = ("rocm_users", "rocm_env")  # a letter from a setting, and yet what an author would call their own


def misspelled(name: str, settings: Collection[str]) -> str | None:
    """Return the setting that is a letter or two away from the name, or None."""
    if not name.startswith("rocm_") or name in (*settings, *_PLAY_NAMES):
        return None
    typed, ours = name.removeprefix("rocm_").lower(), _short(settings)
    alike = [each for each in (*ours, *_RESULTS) if abs(len(each) - len(typed)) <= 2]
    close = difflib.get_close_matches(typed, alike, n=1, cutoff=_ALIKE)
    return f"rocm_{close[0]}" if close and close[0] in ours else None


def reordered(name: str, settings: Collection[str]) -> str | None:
    """Return the setting that has the same words as the name in another order, or None."""
    words = sorted(name.split("_")) if name.startswith("rocm_") and name not in settings else None
    return next((each for each in settings if sorted(each.split("_")) == words), None)


def resembled(name: str, settings: Collection[str]) -> str | None:
    """Return the setting that the name looks like, even with a word or rocm_ missing or in another order."""
    typed = re.sub("^rocm_?", "", name.lower().replace("-", "_")) or "version"
    ours = _short(settings)
    if name in (*settings, *_PLAY_NAMES) or name.startswith(("ansible_", "_")) or typed in _RESULTS:
        return None
    if typed in ours:
        return f"rocm_{typed}"
    words = [word.replace("pytorch", "torch") for word in typed.split("_")]
    holding = (
        each for each in ours if all(difflib.get_close_matches(word, each.split("_"), cutoff=_ALIKE) for word in words)
    )
    return misspelled(f"rocm_{typed}", settings) or next((f"rocm_{each}" for each in holding), None)


def is_unknown(name: str, settings: Collection[str]) -> bool:
    """Tell whether a name begins as ours do, and is none of them."""
    return name.startswith("rocm_") and name.removeprefix("rocm_") not in (*_short(settings), *_RESULTS)


def _short(settings: Collection[str]) -> list[str]:
    return [name.removeprefix("rocm_") for name in (*settings, *_PLAY_NAMES)]
