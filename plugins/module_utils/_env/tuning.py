"""Keep variables that measuring has chosen: in the environment, and in the note from which setup plans them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .._base.resource import Difference
from .._catalog.speeds import FUSED_ATTENTION
from .._formats import tuned
from .._formats.facts import EnvFacts, KitFacts, Layout
from .own_files import OwnFiles
from .variables import Variables


@dataclass(frozen=True)
class Tuning(OwnFiles):
    subject: str
    variables: Mapping[str, str]
    attention_failure: str | None = None

    def texts(self, layout: Layout, env: EnvFacts) -> dict[str, str]:
        old = tuned.read(self.path)
        old = old if old and old["subject"] == self.subject else None
        variables = {**(old["variables"] if old else {}), **self.variables}
        failure = self.attention_failure or (old["attention_failure"] if old else "")
        note = tuned.Tuned(
            subject=self.subject,
            variables=variables,
            attention_failure=failure if variables.get(FUSED_ATTENTION) == "0" else "",
        )
        return {**self._in_force().texts(layout, env), tuned.FILE: tuned.text(note)}

    def explain(self, old: KitFacts) -> Iterator[Difference]:
        return (each for each in self._in_force().explain(old) if each.subject in self.variables)

    def _in_force(self) -> Variables:
        return Variables(self.path, self.variables).with_stored()
