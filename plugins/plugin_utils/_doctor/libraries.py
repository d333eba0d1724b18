"""The libraries that a log says are missing, and who wanted each."""

from __future__ import annotations

from collections.abc import Iterator

from . import error_lines, values
from .log import Excerpt
from .scene import Scene


def missing(scene: Scene) -> Iterator[tuple[Excerpt, str, str]]:
    """Yield the line, the library and the package that needs it, for each missing library that is not optional."""
    for line, match in scene.matches(values.MISSING_LIBRARY):
        text = line["text"]
        is_only_tried = error_lines.is_warning(text[: match.start()]) or "dlerror" in text
        if not is_only_tried and (error_lines.grade(text) or "shared" in text):
            yield line, match[1] or match[2], scene.importer(line)
