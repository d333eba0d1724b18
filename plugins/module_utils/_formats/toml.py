"""Change single values of a TOML text, and leave the rest as it is.

Python 3.10 has no reader for TOML, and no Python has a writer that keeps comments. Only texts, booleans, whole numbers,
arrays and tables are understood. Other values are passed over.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .._base.errors import UserError

Path = tuple[Any, ...]  # keys, and positions in arrays
_BLANK = re.compile(r"(?:[ \t\ufeff]+|#[^\r\n]*|\r?\n)*")
_SPACE = re.compile(r"[ \t]*")
_LINE_END = re.compile(r"[ \t]*(?:#[^\r\n]*)?(?=\r?\n|\Z)")
_ONE_LINE = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*\'"""
_TEXT = re.compile(rf'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*"{{3,5}}|\'\'\'(?:[^']|'(?!''))*'{{3,5}}|{_ONE_LINE}''')
_KEY = re.compile(rf"[A-Za-z0-9_-]+|{_ONE_LINE}")
_OTHER = re.compile(r"true|false|[+-]?(?:inf|nan)|[+-]?[0-9][\w.:+-]*(?: [0-9]{2}:[\w.:+-]*)?")
_ESCAPE = re.compile(r"\\(?:(?:u|U0000)([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|\s+|(.))")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}


@dataclass
class _Entry:
    """A value with its key, an item of an array, or a header with the lines up to its last value."""

    path: Path
    start: int
    value_start: int | None = None  # None for a header
    end: int = 0
    parent: _Entry | None = None  # the header, array or inline table that it stands in
    children: list[_Entry] = field(default_factory=list)


class Document:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._read(text)

    def get(self, *path: str | int) -> Any:
        value: Any = self.data
        for key in path:
            if isinstance(key, int) and isinstance(value, list):
                value = value[key] if key < len(value) else None
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def set(self, path: Path, value: Any) -> None:
        if self.get(*path) == value:
            return None
        if (entry := self._entries.get(path)) and entry.value_start is not None:
            return self._splice(entry.value_start, entry.end, _written(value))
        self.remove(path)
        near = (each for each in reversed(self._entries.values()) if each.path[: len(path) - 1] == path[:-1])
        sibling = next((each for each in near if each.parent and len(each.parent.path) < len(path) - 1), None)
        outer = next(self._entries[path[:size]] for size in reversed(range(len(path))) if path[:size] in self._entries)
        if outer.value_start is not None:
            return self._add_inside(outer, _pair(path[len(outer.path) :], value))
        if outer.path == path[:-1] or (sibling and sibling.parent is outer):  # it has a header, or dotted keys
            return self._add_line(outer, _pair(path[len(outer.path) :], value))
        return self._add_section(f"[{_dotted(path[:-1])}]", {path[-1]: value})

    def append(self, path: Path, value: Any) -> None:
        if entry := self._entries.get(path):
            self._add_inside(entry, _written(value))
        elif isinstance(value, Mapping) and (self.get(*path) or not self._is_inline(path)):
            self._add_section(f"[[{_dotted(path)}]]", value)
        else:
            self.set(path, [value])

    def remove(self, path: Path) -> None:
        """Remove the value or table at the path, and keep the comments around it."""
        is_item = isinstance(path[-1], int)
        while entry := next((each for each in reversed(self._entries.values()) if _begins(each.path, path)), None):
            while entry.parent and entry.parent.value_start is not None and _begins(entry.parent.path, path):
                entry = entry.parent
            start, end = entry.start, entry.end
            if entry.parent and entry.parent.value_start is not None:
                end = self._after_comma(end) or end
                before = self.text[:start].rstrip(" \t")
                start = len(before) - 1 if end == entry.end and before.endswith(",") else start
            line = self.text.rfind("\n", 0, start) + 1
            if not self.text[line:start].strip(" \t") and (rest := re.compile(r"[ \t]*\r?\n").match(self.text, end)):
                start, end = line, rest.end()
            elif start == entry.start:
                end = self._skip(_SPACE, end)
            self._splice(start, end, "")
            if is_item and entry.path == path:
                return

    def _is_inline(self, path: Path) -> bool:
        outer = (self._entries.get(path[:size]) for size in range(len(path)))
        return any(each and each.value_start is not None for each in outer)

    def _after_comma(self, at: int) -> int | None:
        at = self._skip(_BLANK, at)
        return at + 1 if self.text.startswith(",", at) else None

    def _add_inside(self, outer: _Entry, item: str) -> None:
        """Add an item to an array or inline table. Give it its own line if the last item has one."""
        if not outer.children:
            is_array = self.text[outer.end - 1] == "]"
            return self._splice(outer.end - 1, outer.end - 1, f"\n    {item},\n" if is_array else item)
        last = outer.children[-1]
        indent = self.text[self.text.rfind("\n", 0, last.start) + 1 : last.start]
        comma = self._after_comma(last.end)
        if indent.strip() or not (line_end := _LINE_END.match(self.text, comma or last.end)):
            return self._splice(last.end, last.end, f", {item}")
        self._splice(
            last.end, line_end.end(), f"{'' if comma else ','}{self.text[last.end : line_end.end()]}\n{indent}{item},"
        )
        return None

    def _add_line(self, section: _Entry, line: str) -> None:
        at = self._skip(_LINE_END, (section.children or [section])[-1].end)
        self._splice(at, at, f"\n{line}")

    def _add_section(self, header: str, values: Mapping[Any, Any]) -> None:
        lines = "".join(f"{_pair((key,), value)}\n" for key, value in values.items())
        gap = "\n" if self.text.endswith("\n") else "\n\n"
        self._splice(len(self.text), len(self.text), f"{gap}{header}\n{lines}")

    def _splice(self, start: int, end: int, new: str) -> None:
        self._read(self.text[:start] + re.sub(r"\r?\n", self._newline, new) + self.text[end:])

    def _read(self, text: str) -> None:
        self.text, self._at = text, 0
        self.data: dict[str, Any] = {}
        section = _Entry((), 0)
        self._entries = {section.path: section}
        while (start := self._take(_BLANK).end()) < len(text):
            if text[start] == "[":
                section = self._header()
            else:
                self._keyed(section)
            self._take(_LINE_END)

    def _header(self) -> _Entry:
        start, opening = self._at, self._take(re.compile(r"\[\[?"))[0]
        keys = self._keys()
        path: Path = ()
        for number, key in enumerate(keys, 1):
            path = (*path, key)
            if number == len(keys) and opening == "[[":
                self._put(path, [], may_exist=True)
                path = (*path, len(self.get(*path)))
            elif isinstance(self.get(*path), list):
                path = (*path, len(self.get(*path)) - 1)
        self._put(path, {}, may_exist=path not in self._entries)
        self._entries[path] = _Entry(path, start, end=self._take(re.compile(r"\]" * len(opening))).end())
        return self._entries[path]

    def _keys(self) -> list[str]:
        keys = []
        while True:
            self._take(_SPACE)
            keys.append(_unquoted(self._take(_KEY)[0]))
            if not self._take(re.compile(r"[ \t]*(\.?)"))[1]:
                return keys

    def _keyed(self, parent: _Entry) -> None:
        start, keys = self._at, self._keys()
        self._take(re.compile(r"=[ \t]*"))
        self._value(parent, (*parent.path, *keys), start)

    def _value(self, parent: _Entry, path: Path, start: int) -> None:
        entry = self._entries[path] = _Entry(path, start, self._at, parent=parent)
        parent.children.append(entry)
        if closing := {"[": "]", "{": "}"}.get(self.text[self._at : self._at + 1]):
            self._put(path, [] if closing == "]" else {})
            self._at += 1
            while not self.text.startswith(closing, self._take(_BLANK).end()):
                if closing == "]":
                    self._value(entry, (*path, len(entry.children)), self._at)
                else:
                    self._keyed(entry)
                self._take(_BLANK)
                self._take(re.compile(rf",|(?=\{closing})"))
            self._at += 1
        elif _TEXT.match(self.text, self._at):
            self._put(path, _unquoted(self._take(_TEXT)[0]))
        else:
            word = self._take(_OTHER)[0]
            self._put(path, {"true": True, "false": False}.get(word, int(word) if word.isdecimal() else ...))
        entry.end = self._at

    def _put(self, path: Path, value: Any, *, may_exist: bool = False) -> None:
        if (there := self.get(*path)) is not None:
            if not (may_exist and type(there) is type(value)):
                raise self._error(f"{_dotted(path)} is given twice")
            return
        if self.get(*path[:-1]) is None:
            self._put(path[:-1], {})
        outer = self.get(*path[:-1])
        if isinstance(outer, list) and isinstance(path[-1], int):
            outer.append(value)
        elif isinstance(outer, dict):
            outer[path[-1]] = value
        else:
            raise self._error(f"{_dotted(path[:-1])} is not a table")

    def _skip(self, pattern: re.Pattern[str], at: int) -> int:
        return match.end() if (match := pattern.match(self.text, at)) else at

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (match := pattern.match(self.text, self._at)):
            raise self._error("this is not valid TOML")
        self._at = match.end()
        return match

    def _error(self, what: str) -> UserError:
        line = self.text.count("\n", 0, self._at) + 1
        return UserError(f"In line {line}, {what}.", "Correct it, and run again.")


def _begins(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


def _unquoted(word: str) -> str:
    def plain(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(min(int(code, 16), 0x10FFFF)) if code else _ESCAPED.get(escape[3], escape[3] or "")

    if word[0] not in "'\"":
        return word
    inner = re.sub(r"^\r?\n", "", word[3:-3]) if word.startswith(word[0] * 3) else word[1:-1]
    return _ESCAPE.sub(plain, inner) if word[0] == '"' else inner


def _dotted(path: Path) -> str:
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch("[A-Za-z0-9_-]+", key) else _written(key) for key in keys)


def _pair(keys: Path, value: Any) -> str:
    return f"{_dotted(keys)} = {_written(value)}"


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair((key,), item) for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return json.dumps(value, ensure_ascii=False)
