"""The keys that WSL knows and the values that it accepts, from microsoft/WSL as of August 2026."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..._base.errors import UserError
from .grammar import NAME

_UNITS = {"": 0, "B": 0, "K": 1, "KB": 1, "M": 2, "MB": 2, "G": 3, "GB": 3, "T": 4, "TB": 4}


@dataclass(frozen=True)
class Kind:
    pattern: str
    hint: str

    def meaning(self, text: str) -> object:
        """Return a value as WSL understands it, so that 1GB equals 1024MB. Return None if WSL ignores it."""
        if not re.fullmatch(self.pattern, text):
            return None
        if self is SIZE:
            digits = text.rstrip("KMGTB")
            return int(digits) * 1024 ** _UNITS[text[len(digits) :]]
        if self is INTEGER:
            number = int(text, 16 if "x" in text.lower() else 8 if text.lstrip("-").startswith("0") else 10)
            return number if -(2**31) <= number < 2**31 else None
        if self is BOOLEAN:
            return text.lower() in ("true", "1")
        return text.lower() if self.pattern.startswith("(?i)") else text


def _one_of(*words: str) -> Kind:
    return Kind(f"(?i)({'|'.join(words)})", f"one of {', '.join(words)}")


TEXT = Kind(r"(?s).*", "text")
BOOLEAN = Kind(r"(?i)(true|false|1|0)", "true or false")
INTEGER = Kind(r"-?(0[xX][0-9a-fA-F]{1,8}|0[0-7]{0,11}|[1-9][0-9]{0,9})", "a whole number")
SIZE = Kind(r"[0-9]{1,19}([KMGT]B?|B)?", "a whole number with an upper-case unit and no space, such as 16GB or 1536MB")
_MAC = Kind(r"(?i)[0-9a-f]{2}([:-][0-9a-f]{2}){5}", "six pairs of hex digits, such as 00:15:5d:01:02:03")
_NETWORKING = _one_of("nat", "mirrored", "none", "bridged", "virtioproxy", "consomme")


def _keys(section: str, kind: Kind, names: str) -> dict[str, Kind]:
    return {f"{section}.{name}": kind for name in names.split()}


# Each of these is one setting, whether it stands under [wsl2] or [experimental].
_SHARED = {"networkingmode", "dnstunneling", "firewall", "autoproxy"}

# fmt: off
WSLCONFIG = {
    **_keys("wsl2", SIZE, "memory swap defaultVhdSize"),
    **_keys("wsl2", INTEGER, "processors vmIdleTimeout maxCrashDumpCount kernelBootTimeout distributionStartTimeout "
                             "mountDeviceTimeout dhcpTimeout kernelDebugPort"),
    **_keys("wsl2", TEXT, "kernel kernelModules swapFile kernelCommandLine systemDistro debugConsoleLogFile "
                          "crashDumpFolder vmSwitch loadKernelModules"),
    **_keys("wsl2", BOOLEAN, "localhostForwarding guiApplications nestedVirtualization dnsProxy firewall dnsTunneling "
                             "autoProxy safeMode debugConsole gpuSupport virtio hostFileSystemAccess dhcp telemetry "
                             "hardwarePerformanceCounters loadDefaultKernelModules isolateDistroCgroup virtiofs "
                             "virtio9p ipv6 earlyBootLogging"),
    "wsl2.macAddress": _MAC,
    "wsl2.networkingMode": _NETWORKING,
    "general.instanceIdleTimeout": INTEGER,
    "general.distributionInstallPath": TEXT,
    **_keys("experimental", BOOLEAN, "sparseVhd bestEffortDnsParsing hostAddressLoopback setVersionDebug "
                                     "virtioFsAggregateShares firewall dnsTunneling autoProxy"),
    **_keys("experimental", TEXT, "dnsTunnelingIpAddress ignoredPorts"),
    "experimental.autoMemoryReclaim": _one_of("dropCache", "gradual", "disabled"),
    "experimental.initialAutoProxyTimeout": INTEGER,
    "experimental.networkingMode": _NETWORKING,
    "experimental.swiotlb": SIZE,
}

WSL_CONF = {
    **_keys("automount", BOOLEAN, "enabled mountFsTab ldconfig"),
    **_keys("automount", TEXT, "root options"),
    "automount.cgroups": _one_of("v1", "v2"),
    **_keys("boot", BOOLEAN, "systemd protectBinfmt"),
    "boot.command": TEXT,
    "boot.initTimeout": INTEGER,
    **_keys("interop", BOOLEAN, "enabled appendWindowsPath"),
    **_keys("gpu", BOOLEAN, "enabled appendLibPath"),
    **_keys("network", BOOLEAN, "generateHosts generateResolvConf"),
    "network.hostname": TEXT,
    "user.default": TEXT,
    "time.useWindowsTimezone": BOOLEAN,
    "filesystem.umask": INTEGER,
    "general.guiApplications": BOOLEAN,
    **_keys("fileServer", BOOLEAN, "enabled logTruncate"),
    "fileServer.logFile": TEXT,
    "fileServer.logLevel": INTEGER,
}
# fmt: on


@dataclass(frozen=True)
class Request:
    section: str
    key: str
    value: str | None  # None removes the key
    kind: Kind
    known: bool

    @property
    def identity(self) -> str:
        return identity(self.section, self.key)


def identity(section: str, key: str) -> str:
    """Return the name by which WSL knows a setting. All spellings of one setting get the same name."""
    section, key = section.lower(), key.lower()
    return f"wsl2.{key}" if section == "experimental" and key in _SHARED else f"{section}.{key}"


def requests(settings: Mapping[Any, Any], known: Mapping[str, Kind]) -> list[Request]:
    """Turn ``{section: {key: value}}`` into requests, checked against ``known``. Refuse what WSL would ignore."""
    found: dict[str, Request] = {}
    for section, values in settings.items():
        if not isinstance(values, Mapping):
            raise UserError(f"{section!r} must be a section with keys.", "Write it like {wsl2: {memory: 16GB}}.")
        for key, value in values.items():
            request = _request(str(section), str(key), value, known)
            if found.setdefault(request.identity, request) is not request:
                raise UserError(f"[{section}] {key} is given twice: WSL reads both spellings as one key.", "Keep one.")
    return list(found.values())


def _request(section: str, key: str, value: Any, known: Mapping[str, Kind]) -> Request:
    label = f"[{section}] {key}"
    if not (re.fullmatch(NAME, section) and re.fullmatch(NAME, key)):
        raise UserError(f"WSL cannot read {label}: a name is a letter followed by letters or digits.", "Correct it.")
    names = {name.lower(): name for name in known}
    name = names.get(f"{section}.{key}".lower())
    kind = known[name] if name else TEXT
    if value is None:
        return Request(section, key, None, kind, known=True)
    if name is None and (meant := _meant(section, key, known)):
        raise UserError(f"WSL would ignore {label}.", f"Write [{meant.replace('.', '] ', 1)} instead.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if not isinstance(value, (str, int)) or kind.meaning(text) is None:
        raise UserError(f"WSL would ignore {label} = {text}.", f"Give {kind.hint}.")
    if re.search(r"[\x00-\x1f]", text):
        raise UserError(
            f"{label} = {text!r} contains a control character.", "Put Windows paths in single quotes in YAML."
        )
    if known is WSLCONFIG and not text.isascii():
        raise UserError(f"WSL misreads {label} = {text}, because it is not ASCII.", "Choose an ASCII path or value.")
    if name == "wsl2.memory" and re.fullmatch("[0-9]{1,8}", text):
        raise UserError(f"WSL reads {label} = {text} as bytes.", f"Add a unit, as in {text}GB.")
    return Request(section, key, text, kind, known=name is not None)


def _meant(section: str, key: str, known: Mapping[str, Kind]) -> str | None:
    """Return the known key that a misplaced or misspelled one resembles, or None: it may be newer than our tables."""
    for table in (known, WSL_CONF if known is WSLCONFIG else WSLCONFIG):
        bare = {name.split(".")[1].lower() for name in table}
        for close in difflib.get_close_matches(key.lower(), bare, n=1, cutoff=0.82 if table is known else 1):
            homes = [name for name in table if name.lower().endswith(f".{close}")]
            name = max(homes, key=lambda home: difflib.SequenceMatcher(None, home.split(".")[0], section).ratio())
            return name if table is known else f"{name} in {'.wslconfig' if table is WSLCONFIG else '/etc/wsl.conf'}"
    return None
