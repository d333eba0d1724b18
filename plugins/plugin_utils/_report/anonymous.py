"""The form of a report that can be posted. A name gets the same pseudonym everywhere, so the report still replays."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from ...module_utils._base.errors import redact
from ...module_utils._catalog.catalog import load

# Accounts and hosts with these names identify nobody, and the words have other work to do in a report.
_ORDINARY = frozenset(
    "admin amd amdgpu bin conda cpu cuda data debian default dev device error etc gpu hip home lib linux local "
    "localhost mnt opt pip public python pytorch radeon rocm root tmp torch ubuntu user users usr venv windows wsl "
    "adm docker render sudo video wheel".split()
)
# These hold only words of the catalog, of the code or of a vendor.
_VERBATIM = frozenset(
    "apt basis blas_targets build conda_packages distribution dnf gfx gfx_targets gpus id kind other_adapters packages "
    "platform problem roles route scope severity status type uses verdict version".split()
)
_PUBLIC_HOST = re.compile(
    r"(.*\.)?((amd|radeon|github|githubusercontent|anaconda|ubuntu)\.com|(pytorch|debian|fedoraproject)\.org|docker\.io)",
    re.IGNORECASE,
)
_DOMAINS = (
    "com org net edu gov mil io ai dev cloud info local localdomain lan home corp internal intra intranet test example "
    "at au be br ca ch cn cz de dk es eu fi fr gr hk hu ie il it jp kr mx nl no nz ro ru se sg tr tw ua uk us vn za"
)
_HOMES = re.compile(r"(?:/home/|/media/)([^/\s'\",:;)]+)|[/\\]Users[/\\]+([^/\\\n'\"]+(?=[/\\])|[^/\\\s'\"]+)")
_LOGIN = re.compile(r"(?<![\w.*-])(\w[\w.+-]*)@(\w[\w-]*(?:\.[\w-]+)*)")
# .in, .pl and .pt also end the names of files, and so count only after two labels.
_HOSTS = re.compile(
    r"(?:://(?:\*+@)?|host='|resolving '|resolve host: |connect to (?=[\w-]+:[0-9]))([a-z][\w-]*(?:\.[\w-]+)*)"
    rf"|(?<![\w./-])((?:[a-z0-9][\w-]*\.)+(?:{'|'.join(_DOMAINS.split())})"
    r"|(?:[\w-]+\.){2,}(?:in|pl|pt))(?![\w(-]|\.\w)",
    re.IGNORECASE,
)
_IDENTIFIERS = re.compile(
    r"(?P<label>\bGPU-(?=[0-9a-f]{8})|://[^\s?]+\?|(?:serial(?: number)?|unique[ _]id|uuid)['\"]? ?[:=] *['\"]?)"
    r"[^\s'\",]+|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5}(?![\w:])",
    re.IGNORECASE,
)
_PRIVATE_PATH = re.compile(r"(://(?:\*+@)?(?:host[0-9]+|address\.invalid)(?::[0-9]+)?/)[^\s'\",]*[^\s'\",.]")
_OF_VARIABLES = ("variables", "rocm_variables", "environment")
# Numbers and switches; and what the GPU's software and our own plans read.
_HARMLESS = re.compile(
    r"\w+=([0-9.,]{0,8}|true|false|yes|no|on|off)"
    r"|((HSA|HIP|ROCR|ROCM|ROCBLAS|HIPBLASLT|MIOPEN|AMDGCN|CUDA|PYTORCH|TORCH|TRITON|ZLUDA|XLA)_\w+"
    r"|LD_LIBRARY_PATH|HF_ENDPOINT)=.*",
    re.IGNORECASE,
)
# The versions ==2.11.0.3 and 6.6.87.2-microsoft only look like addresses.
_ADDRESS = re.compile(
    r"(?<![\w.])(?<!==)[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?![\w+-]|\.\w)"
    r"|(?<![\w:])[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}(?![\w:])",
    re.IGNORECASE,
)


def anonymous(report: Mapping[str, Any], host_names: Iterable[str] = ()) -> Any:
    """Return a copy of the report without private data. ``host_names`` are Ansible's names for the host."""
    report = {key: value for key, value in report.items() if key != "census"}  # it is all about other people
    report["findings"] = [each for each in report["findings"] if each["id"] != "venvs_would_break"]
    facts, inspection = report["facts"], (report["diagnosis"] or {}).get("inspection") or {}
    users = [facts["user"], *facts["other_users"]]
    groups = [each["group"] for each in facts["devices"]] + [facts["query"].get("group") or ""]
    names = _Names()
    for user in users:
        names.add("user", user["name"])
        names.add_home(user["home"], user["name"])
    for job in facts["jobs"]:
        names.add("user", job["user"])
    for name in groups:
        names.add("group", name)
    for name in (*host_names, inspection.get("host_name", "")):
        names.add("host", name)
        names.add("host", name.partition(".")[0])
    for text in _texts(report):
        names.find_in(text)

    names.hidden = {pair for pair in _variables(report) if not _HARMLESS.fullmatch("=".join(pair))}

    public = names.scrub(_without_project(report))
    for user in (public["facts"]["user"], *public["facts"]["other_users"]):
        user["groups"] = [name for name in user["groups"] if name in _ORDINARY or name in names.scrub(groups)]
    for env in _envs(public["facts"]):
        env.pop("listing", None)  # the user's own packages
        env.pop("layout", None)  # the checksum of a file that holds a name would confirm a guess at it
    public["facts"].pop("answers", None)
    for name in ("tools", "wishes"):
        public["facts"]["record"].pop(name, None)
    (public["plan"] or {}).pop("remembered", None)
    # The checksum of a file that holds a name would confirm a guess at it.
    public["facts"]["files"] = {path: digest for path, digest in facts["files"].items() if path.startswith("/etc/")}
    return public


def _without_project(value: Any) -> Any:
    """Return a report without what it says of the files in the user's project."""
    if isinstance(value, list):
        return list(map(_without_project, value))
    if not isinstance(value, Mapping):
        return value
    if str(value.get("id")).startswith("project_"):
        return {**value, "summary": "****", "evidence": "****"}
    return {key: _without_project(item) for key, item in value.items() if key != "project"}


def _envs(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "conda_packages" in value:
        yield value
    elif isinstance(value, (dict, list)):
        yield from (env for item in (value.values() if isinstance(value, dict) else value) for env in _envs(item))


def _variables(value: Any) -> Iterator[tuple[str, str]]:
    for key, item in (
        value.items() if isinstance(value, Mapping) else enumerate(value if isinstance(value, list) else ())
    ):
        if key in _OF_VARIABLES and isinstance(item, Mapping):
            yield from ((str(name), str(each)) for name, each in item.items() if each is not None)
        else:
            yield from _variables(item)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = [item for key, item in value.items() if key not in _VERBATIM]
    if isinstance(value, list):
        yield from (text for item in value for text in _texts(item))
    elif isinstance(value, str):
        yield value


class _Names:
    def __init__(self) -> None:
        self._pseudonyms: dict[str, str] = {}
        self.hidden: set[tuple[str, str]] = set()  # variables, each with a value that may be anything
        self._releases = load().releases

    def add(self, kind: str, name: str) -> None:
        name = name.lower()
        has_letters = re.search(r"[^\W\d_]", name) and not (len(name) == 1 and name.isascii())
        if has_letters and name not in _ORDINARY and not _PUBLIC_HOST.fullmatch(name):
            number = 1 + sum(each.startswith(kind) for each in self._pseudonyms.values())
            self._pseudonyms.setdefault(name, f"{kind}{number}")

    def add_home(self, home: str, user: str) -> None:
        """Give the whole home path a pseudonym, since its parts may name a department or a file server."""
        if home.count("/") > 1:
            self._pseudonyms[home.lower()] = f"/home/{self._pseudonyms.get(user.lower(), user)}"

    def find_in(self, text: str) -> None:
        for match in _HOMES.finditer(text):
            self.add("user", (match[1] or match[2]).rstrip("."))
        for match in _LOGIN.finditer(re.sub(r"\*+@", "", text)):
            self.add("user", match[1])
            self.add("host", match[2])
        for match in _HOSTS.finditer(text):
            self.add("host", match[1] or match[2])

    def scrub(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            masked = {key: "****" if (key, str(item)) in self.hidden else item for key, item in value.items()}
            return {key: item if key in _VERBATIM else self.scrub(item) for key, item in masked.items()}
        if isinstance(value, list):
            return [self.scrub(item) for item in value]
        if not isinstance(value, str):
            return value
        text = value
        for name, hidden in sorted(self.hidden, key=lambda pair: -len(pair[1])):
            text = text.replace(f"{name}={hidden}", f"{name}=****")
        text = _IDENTIFIERS.sub(lambda match: f"{match['label'] or ''}****", redact(text, for_public=True))
        text = _ADDRESS.sub(self._address, text)
        text = self._pattern.sub(lambda match: self._pseudonyms.get(match[0].lower(), "****"), text)
        return _PRIVATE_PATH.sub(r"\1****", text)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._pseudonyms, key=len, reverse=True))) or "(?!)"
        return re.compile(f"(?<![a-z0-9])(?:{names})(?![a-z0-9])", re.IGNORECASE)

    def _address(self, match: re.Match[str]) -> str:
        try:
            address = ipaddress.ip_address(match[0])
        except ValueError:
            return match[0]
        is_harmless = address.is_loopback or address.is_unspecified or match[0] in self._releases
        return match[0] if is_harmless else "address.invalid"
