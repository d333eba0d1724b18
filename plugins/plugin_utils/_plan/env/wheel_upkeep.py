"""What is left to do to an environment's wheels, beyond installing those that are named."""

from __future__ import annotations

from collections.abc import Sequence

from ....module_utils._base.findings import listed
from ....module_utils._formats.facts import EnvFacts
from ....module_utils._formats.pins import Pin
from ....module_utils._observe.env import health
from ..model import Action, Planning


def plan(env: EnvFacts | None, pins: Sequence[Pin]) -> Planning[bool]:
    """Returns whether there is any."""
    state, versions = (env.get("health", health.HEALTHY), env["packages"]) if env else (health.HEALTHY, {})
    texts = {}
    if not any(pin.shortfall(versions) for pin in pins):  # or else the install covers these
        if unmet := health.unmet_for(state, pins):
            texts["unmet"] = f"install {listed(map(health.describe, unmet))}, which {unmet[0]['root']} needs"
        if lost := health.lost_for(state, pins):
            texts["lost"] = f"restore the missing files of {listed(each['name'] for each in lost)}"
    if surplus := health.surplus_for(state, pins, versions):
        texts["surplus"] = f"remove {listed(surplus)}, which no planned GPU needs"
    yield from (Action("wheels", subject, text) for subject, text in texts.items())
    return bool(texts)
