"""Weigh the host's state and the log together, and rank the causes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...module_utils._base.findings import Finding
from ...module_utils._formats.parts import normalise
from . import error_lines, unknown
from .log import Excerpt
from .reading import Reading
from .repairs import Repair
from .rule import Rule, Trace
from .rules.beside_torch import is_same_package
from .rules.table import HARMLESS, RULES
from .scene import Scene

_TRACES_SHOWN, _CAUSES_SHOWN = 4, 3
_FAR = 60  # lines
_SHARED = {sign for rule in RULES for sign in rule.symptoms}
_ONLY_IN_WSL = {sign for rule in RULES for sign in rule.signs} - {
    sign for rule in RULES if rule.where != "wsl" for sign in rule.signs
}
_BLINDING = {rule.id for rule in RULES if rule.is_blinding}
_SEVERITIES = ("blocker", "warning", "info")
_BASES = ("host_and_log", "log", "possible", "host")  # possible: a message fits it, and the host is not at hand
_PLACES = {"wsl": "In WSL: ", "native": "On native Linux: "}


@dataclass(frozen=True)
class Cause:
    finding: Finding
    basis: str
    confirm: str
    repairs: Sequence[Repair] = ()

    def as_dict(self) -> dict[str, Any]:
        repair = list(dict.fromkeys(repair.text for repair in self.repairs))
        return {**self.finding, "confirm": self.confirm, "basis": self.basis, "repair": repair}


@dataclass(frozen=True)
class _Match:
    """A rule that matches the log."""

    rule: Rule
    excerpt: Excerpt
    signs: Sequence[str]
    note: str | None  # what the log's values mean; None if only its words fit

    @property
    def is_open(self) -> bool:
        """Tell whether only the log's words match, and other causes print the same words."""
        return self.note is None and (self.rule.is_vague or bool(self.rule.odds and set(self.signs) <= _SHARED))


def weigh(log: Reading, known: Mapping[str, Finding]) -> list[Cause]:
    """Return the causes, likeliest first. ``known`` has earlier findings by id. The log may be another machine's."""
    explained: set[str] = set()
    on_host = list(_on_host(log, known, explained))
    if blinding := [cause for cause in on_host if cause.finding["id"] in _BLINDING]:
        return blinding
    confirmed = [cause for cause in on_host if cause.basis == "host_and_log"]
    matches = _matches(log, {cause.finding["id"] for cause in confirmed}, explained)
    guesses = [_from_log(log.scene, match) for match in matches]
    if (
        (matches or log.error)
        and not (log.scene.host_available or confirmed)
        and all(match.is_open for match in matches)
    ):
        guesses += _possible(log, matches)
    if not confirmed and (error := _unexplained(log, matches, has_guess=bool(guesses))):
        guesses.insert(0, Cause(unknown.error(log.scene, error), "log", unknown.CONFIRM))
    guesses = guesses[: max(_CAUSES_SHOWN - len(confirmed), 0)]

    ids = {cause.finding["id"] for cause in on_host}
    fixed = "Once it is fixed, the same command no longer reports it."
    rest = [Cause(finding, "host", fixed) for id, finding in known.items() if id not in ids]
    rest = [*(cause for cause in on_host if cause.basis == "host"), *_harmless(log, [*confirmed, *guesses]), *rest]
    if matches or confirmed:  # what explains the log comes first, whatever its severity
        return [*sorted(confirmed, key=_is_info), *guesses, *sorted(rest, key=_rank)]
    return sorted([*guesses, *rest], key=_rank)


def _is_info(cause: Cause) -> bool:
    return cause.finding["severity"] == "info"


def _rank(cause: Cause) -> tuple[bool, int, int]:
    severity = _SEVERITIES.index(cause.finding["severity"]) if cause.basis == "host" else 0
    return _is_info(cause), _BASES.index(cause.basis), severity


def _on_host(log: Reading, known: Mapping[str, Finding], explained: set[str]) -> Iterator[Cause]:
    """Yield the causes that the host itself shows. Add the log's signs that they explain to ``explained``."""
    scene, case, blocking = log.scene, log.scene.case, set[str]()
    for rule in RULES:
        is_windows_side = rule.where == "windows" and scene.host_platform == "wsl"
        if not (rule.holds_in(scene.host_platform) or is_windows_side):
            continue
        is_its_log = scene.platform == "windows" if is_windows_side else not scene.is_elsewhere
        fitting = log.fitting(rule, (*rule.signs, *rule.symptoms)) if is_its_log else []
        places = [*(each for each, _note in (rule.reads(scene) if is_its_log else ())), *map(log.signs.get, fitting)]
        found = rule.traces(case) if case.has_gpu or not rule.needs_gpu else ()
        traces = [trace for trace in found if (places and scene.host_available) or not trace.weak]
        if blamed := normalise(rule.subject(scene) if places else ""):
            traces.sort(key=lambda trace: not is_same_package(trace.subject, blamed))
            if not (traces and is_same_package(traces[0].subject, blamed)):
                fitting, places = [], []
        if traces or rule.id in known:
            cause = _from_host(scene, rule, traces, known.get(rule.id), next(iter(places), None))
            is_symptom = rule.is_vague and not blocking.isdisjoint(fitting)
            explained.update(fitting)
            blocking.update(fitting if cause.finding["severity"] == "blocker" else ())
            yield _as_symptom(cause) if is_symptom else cause


def _as_symptom(cause: Cause) -> Cause:
    """Return the cause as mere information. It stays in the report, but the cause that it follows from blocks."""
    return replace(cause, finding={**cause.finding, "severity": "info", "remedy": "It follows from the cause above."})


def _matches(log: Reading, confirmed: set[str], explained: set[str]) -> list[_Match]:
    """Return the rules that match the log, likeliest first. Leave out those that a likelier one fully explains."""
    found = []
    for rule in RULES:
        if rule.id not in confirmed and rule not in HARMLESS and rule.holds_in(log.scene.platform):
            signs = log.fitting(rule, rule.signs)
            if clue := next(iter(rule.reads(log.scene)), None):
                found.append(_Match(rule, clue[0], signs, clue[1]))
            elif signs:
                found.append(_Match(rule, log.signs[signs[0]], signs, None))

    def rank(match: _Match) -> tuple[int, ...]:
        distance = abs(match.excerpt["line"] - log.error["line"]) if log.error else 0
        is_rarer = match.rule.where == "wsl" and not log.scene.platform and not set(match.signs) <= _ONLY_IN_WSL
        return _is_aside(log, match), match.rule.is_vague, match.note is None, is_rarer, match.is_open, distance

    kept: list[_Match] = []
    for match in sorted(found, key=rank):
        fitting = log.fitting(match.rule, (*match.rule.signs, *match.rule.symptoms))
        is_news = not fitting or not set(match.signs or fitting) <= explained
        follows_from_another = match.rule.is_vague and any(
            not each.rule.is_vague and abs(each.excerpt["line"] - match.excerpt["line"]) < _FAR for each in kept
        )
        if is_news and not (follows_from_another or _run_went_on(log, match)):
            kept.append(match)
            explained.update(fitting)
    faults = [match for match in kept if match.rule.severity != "info"]
    return faults or ([] if confirmed else kept)


def _is_aside(log: Reading, match: _Match) -> bool:
    """Tell whether the program went on after this message, and failed later with an exception."""
    if not log.error or error_lines.grade(log.error["text"]) < error_lines.EXCEPTION:
        return False
    gap = log.error["line"] - match.excerpt["line"]
    is_warning = error_lines.is_warning(match.excerpt["text"]) and not error_lines.grade(match.excerpt["text"])
    has_same_words = log.scene.says(log.error, *match.rule.signs, *match.rule.symptoms)
    return gap > (0 if is_warning and not error_lines.is_about_gpu(log.error["text"]) else _FAR) and not has_same_words


def _run_went_on(log: Reading, match: _Match) -> bool:
    """Tell whether the program still did its work after this message. Return False for a silent fault, like no GPU."""
    went_on = log.progress and log.progress["line"] > match.excerpt["line"] and not log.error
    return bool(went_on) and not match.rule.is_silent


def _possible(log: Reading, matches: Sequence[_Match]) -> Iterator[Cause]:
    """Yield the other causes that could print the same messages, the usual ones first."""
    scene, matched = log.scene, {match.rule.id for match in matches}
    words = {sign for match in matches for sign in match.signs} or set(log.signs)
    for rule in sorted(RULES, key=lambda rule: -rule.odds):
        fits = rule.holds_in(scene.platform) and (scene.platform == "windows") == (rule.where == "windows")
        if rule.id not in matched and rule.odds and (fits or (rule.on_windows and scene.platform == "windows")):
            for sign in log.fitting(rule, words & {*rule.signs, *rule.symptoms})[:1]:
                finding = _finding(scene, rule, scene.quote(log.signs[sign]))
                summary = ("" if scene.platform else _PLACES.get(rule.where, "")) + rule.summary
                yield Cause({**finding, "severity": "warning", "summary": summary}, "possible", rule.confirm)


def _unexplained(log: Reading, matches: Sequence[_Match], *, has_guess: bool) -> Excerpt | None:
    if matches:
        return log.error if all(_is_aside(log, match) for match in matches) else None
    if has_guess:
        return None
    return log.error or (log.scene.excerpts[-1] if log.scene.is_own and log.scene.excerpts else None)


def _from_host(scene: Scene, rule: Rule, traces: Sequence[Trace], known: Finding | None, line: Excerpt | None) -> Cause:
    shown = traces[:_TRACES_SHOWN]
    more = [f"And {len(traces) - len(shown)} more."] if traces[_TRACES_SHOWN:] else []
    about = scene if line else Scene((), scene.case)
    finding = known if known and not traces else _finding(about, rule, " ".join([t.evidence for t in shown] + more))
    if remedy := " ".join(dict.fromkeys(trace.remedy for trace in shown if trace.remedy)):
        finding = {**finding, "remedy": remedy}
    if line and not scene.is_own:  # a failed task has shown its message already
        finding = {**finding, "evidence": f"{finding['evidence'].removesuffix('.')}. {scene.quote(line)}"}
    repairs = [repair for trace in traces for repair in trace.repairs]
    if repairs and all(trace.weak for trace in traces) and not scene.is_own:  # the host alone would not show it
        finding = {**finding, "remedy": f"{finding['remedy']} Give repair this log too, with -e rocm_error_log=FILE."}
    return Cause(finding, "host_and_log" if line else "host", rule.confirm, repairs)


def _from_log(scene: Scene, match: _Match) -> Cause:
    """Return the cause for a match. The host's facts can overrule a match by words, but not one by values."""
    rule = match.rule
    finding = _finding(scene, rule, f"{match.note or ''} {scene.quote(match.excerpt)}".strip())
    is_same_torch = scene.torch in ("", scene.case.packages.get("torch"))
    is_this_one = scene.host_available and is_same_torch and not (scene.is_own or scene.in_container or scene.program)
    if is_this_one and match.note is None and (fact := rule.ruled_out(scene.case)):
        return Cause(unknown.overruled(scene, finding, fact), "log", unknown.CONFIRM_OVERRULED)
    return Cause(finding, "log", rule.confirm)


def _finding(scene: Scene, rule: Rule, evidence: str) -> Finding:
    remedy = rule.advice(scene) or (scene.platform == "windows" and rule.on_windows) or rule.remedy
    return Finding(id=rule.id, severity=rule.severity, summary=rule.summary, evidence=evidence, remedy=remedy)


def _harmless(log: Reading, causes: Sequence[Cause]) -> Iterator[Cause]:
    """Yield a note for each kind of harmless message in the log. Yield none for a run that went well."""
    harmful = {rule.beside for rule in RULES if any(rule.id == cause.finding["id"] for cause in causes)}
    for rule in HARMLESS if log.error or not log.progress else ():
        if signs := [sign for sign in rule.signs if sign in log.harmless and sign not in harmful]:
            yield Cause(_finding(log.scene, rule, log.scene.quote(log.harmless[signs[0]])), "log", rule.confirm)
