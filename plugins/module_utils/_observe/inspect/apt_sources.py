"""AMD's entries among apt's sources, in both of its formats."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from ..._base.errors import redact
from ..._base.host import Host
from ..._formats.inspection import AptSource
from ..detect.apt import source_files

_AMD = re.compile(r"\w+://([^/]*[.@])?repo\.(radeon|amd)\.com/")
_ONE_LINE = re.compile(r"\s*deb\s+(?:\[[^]]*\]\s*)?(\S+)\s+(\S+)")


def observe(host: Host) -> list[AptSource]:
    found = []
    for path in source_files(host):
        lines = list(enumerate(host.read(path).split("\n"), 1))
        for numbers, url, suite in _stanzas(lines) if path.endswith(".sources") else _one_liners(lines):
            if _AMD.match(url):
                found.append(AptSource(path=path, lines=numbers, url=redact(url).rstrip("/"), suite=suite))
    return found


def _one_liners(lines: list[tuple[int, str]]) -> Iterator[tuple[list[int], str, str]]:
    for number, line in lines:
        if entry := _ONE_LINE.match(line):
            yield [number], entry[1], entry[2]


def _stanzas(lines: list[tuple[int, str]]) -> Iterator[tuple[list[int], str, str]]:
    """Yield line numbers, URL and suite for each enabled entry of a .sources file. A shared stanza gives no lines."""
    for _is_blank, group in itertools.groupby(lines, lambda numbered: not numbered[1].strip()):
        stanza = {number: line for number, line in group if not line.startswith("#")}
        fields = {
            name.lower(): value.split() for name, _colon, value in (line.partition(":") for line in stanza.values())
        }
        entries = list(itertools.product(fields.get("uris", []), fields.get("suites", [])))
        for url, suite in entries if fields.get("enabled") != ["no"] else []:
            yield list(stanza) if len(entries) == 1 else [], url, suite
