"""The tags of the playbooks. The launcher uses this too, so it imports nothing of ours."""

from __future__ import annotations

import difflib
from collections.abc import Collection

TAGS = tuple(
    f"rocm_{role}"
    for role in "mirror driver runtime access wsl container conda pytorch apps packages validate tools".split()
)
_OF_SETUP = (*TAGS, "rocm_setup", "tagged")


def refusal(playbooks: Collection[str], run_tags: Collection[str], skip_tags: Collection[str] = ()) -> str | None:
    """Return an error text for an unknown tag, or None. Ansible would skip the work and report success."""
    known = ("all", *(_OF_SETUP if "setup" in playbooks else ("untagged",)))
    # A tag of one's own, as for rocm_tasks_before, may come with one of ours.
    has_ours = not set(known).isdisjoint(run_tags)
    unknown = [tag for tag in run_tags if tag not in known and (not has_ours or _resembles_ours(tag))]
    unknown += [tag for tag in skip_tags if _resembles_ours(tag) and tag not in (*_OF_SETUP, "rocm_show_plan")]
    if not unknown:
        return None
    advice = f"Its tags are {', '.join(TAGS)}." if "setup" in playbooks else "Only setup has tags."
    return f"{next(iter(playbooks)).capitalize()} has no tag {unknown[0]}, so nothing would run for it. {advice}"


def _resembles_ours(tag: str) -> bool:
    names = [each.removeprefix("rocm_") for each in TAGS]
    return tag.lower().startswith("rocm") or bool(difflib.get_close_matches(tag.lower(), names, cutoff=0.8))
