"""Weigh the host's state and the log together, and rank the causes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...module_utils._base.findings import Finding, info
from .case import Case
from .log import Excerpt
from .reading import Reading, platform, read
from .repairs import Repair
from .rule import Rule, Trace
from .rules.table import HARMLESS, RULES

_SHOWN = 4
_SHARED = {sign for rule in RULES for sign in rule.symptoms}
_SEVERITIES = ("blocker", "warning", "info")
_BASES = ("host_and_log", "log", "possible", "host")  # possible: a message fits it, and the host is not at hand


@dataclass(frozen=True)
class Cause:
    finding: Finding
    basis: str
    confirm: str
    repairs: Sequence[Repair] = ()

    def as_dict(self) -> dict[str, Any]:
        repair = list(dict.fromkeys(repair.text for repair in self.repairs))
        return {**self.finding, "confirm": self.confirm, "basis": self.basis, "repair": repair}


def weigh(case: Case, known: Mapping[str, Finding], excerpts: Sequence[Excerpt], *, is_own_log: bool) -> list[Cause]:
    """``known`` are the planner's and validation's findings, by id. A log may come from another machine."""
    at_hand = case.has_gpu or is_own_log
    here = "wsl" if case.facts["wsl_kernel"] else "native"
    where = here if at_hand else platform(excerpts) or ("wsl" if here == "wsl" else "")
    log = read(excerpts, where)

    causes, explained = {}, set()
    for rule in (rule for rule in RULES if rule.where in ("", here)):
        fitting = _fitting(rule, log, (*rule.signs, *rule.symptoms))
        found = rule.traces(case) if case.has_gpu or not rule.needs_gpu else ()
        traces = [trace for trace in found if (fitting and at_hand) or not trace.weak]
        if traces or rule.id in known:
            causes[rule.id] = _from_host(rule, traces, known.get(rule.id), [log.signs[sign] for sign in fitting])
            explained |= set(fitting)

    others = [rule for rule in RULES if rule.id not in causes and (rule.where in ("", where) or not where)]
    matched = {rule.id: signs for rule in others if (signs := _fitting(rule, log, set(rule.signs) - explained))}
    is_vague = not at_hand and not explained and all(set(signs) <= _SHARED for signs in matched.values())
    for rule in (rule for rule in others if rule not in HARMLESS):
        if rule.id in matched:
            causes[rule.id] = _from_log(rule, log.signs[matched[rule.id][0]], "log")
        elif is_vague and (signs := _fitting(rule, log, rule.symptoms)):
            causes[rule.id] = _from_log(rule, log.signs[signs[0]], "possible")

    rest = [
        Cause(finding, "host", "Once it is fixed, the same command no longer reports it.")
        for id, finding in known.items()
        if id not in causes
    ]
    return sorted([*_unknown(log, causes.values()), *causes.values(), *_harmless(log, causes), *rest], key=_rank)


def _rank(cause: Cause) -> tuple[bool, int, int]:
    """What explains the log comes first, whatever its severity."""
    severity = _SEVERITIES.index(cause.finding["severity"]) if cause.basis == "host" else 0
    return cause.finding["severity"] == "info", _BASES.index(cause.basis), severity


def _fitting(rule: Rule, log: Reading, signs: Iterable[str]) -> list[str]:
    wanted = set(signs) if not rule.beside or rule.beside in log.harmless else set()
    return [sign for sign in log.signs if sign in wanted]


def _quote(excerpt: Excerpt) -> str:
    return f"Line {excerpt['line']} of the log: {' '.join(excerpt['text'].split())}"


def _from_host(rule: Rule, traces: Sequence[Trace], known: Finding | None, excerpts: Sequence[Excerpt]) -> Cause:
    more = [f"And {len(traces) - _SHOWN} more."] if len(traces) > _SHOWN else []
    finding = known if known and not traces else _finding(rule, " ".join([t.evidence for t in traces[:_SHOWN]] + more))
    if excerpts:
        finding = {**finding, "evidence": f"{finding['evidence'].removesuffix('.')}. {_quote(excerpts[0])}"}
    repairs = [repair for trace in traces for repair in trace.repairs]
    return Cause(finding, "host_and_log" if excerpts else "host", rule.confirm, repairs)


def _from_log(rule: Rule, excerpt: Excerpt, basis: str) -> Cause:
    finding = _finding(rule, _quote(excerpt))
    if basis == "possible":
        place = {"wsl": "In WSL: ", "native": "On native Linux: "}.get(rule.where, "")
        finding = {**finding, "severity": "warning", "summary": place + rule.summary}
    return Cause(finding, basis, rule.confirm)


def _finding(rule: Rule, evidence: str) -> Finding:
    return Finding(id=rule.id, severity=rule.severity, summary=rule.summary, evidence=evidence, remedy=rule.remedy)


def _harmless(log: Reading, causes: Mapping[str, Cause]) -> Iterator[Cause]:
    harmful = {rule.beside for rule in RULES if rule.id in causes}
    for rule in HARMLESS:
        if signs := [sign for sign in rule.signs if sign in log.harmless and sign not in harmful]:
            yield _from_log(rule, log.harmless[signs[0]], "log")


def _unknown(log: Reading, causes: Iterable[Cause]) -> Iterator[Cause]:
    if log.unexplained and all(cause.basis == "host" for cause in causes):
        finding = info(
            "error_unknown",
            "This error is unknown: no rule explains it.",
            evidence=_quote(log.unexplained[-1]),
            remedy="Do what the message says. If it is about ROCm, post a host report: see docs/guide/doctor.md.",
        )
        yield Cause(finding, "log", "If validation passes, the cause is probably not in the installation.")
